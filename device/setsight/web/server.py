"""uvicorn on a thread of its own, since the main one belongs to the loop."""

import logging
import socket
import threading

import uvicorn
from starlette.types import ASGIApp

_STOP_SECONDS = 5


class WebServer:
    def __init__(self, app: ASGIApp, listener: socket.socket, most_connections: int) -> None:
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=most_connections,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="web server", daemon=True)
        self._thread.start()

    def close(self) -> None:
        # uvicorn would print a traceback for each request that this cuts short.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        self._server.force_exit = self._server.should_exit = True
        self._thread.join(_STOP_SECONDS)
