"""uvicorn on a thread of its own, since the main one belongs to the loop."""

import asyncio
import logging
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future

import uvicorn
from starlette.types import ASGIApp

from setsight.errors import SetsightError

log = logging.getLogger(__name__)

_STOP_SECONDS, _RENEW_SECONDS = 5, 6 * 3600


class WebServer:
    """Its HTTP and HTTPS share one event loop, as the routes need."""

    def __init__(self, app: ASGIApp, listener: socket.socket, most_connections: int) -> None:
        self._app, self._most_connections = app, most_connections
        self._servers = [self._server()]
        self._running: Future[tuple[asyncio.AbstractEventLoop, asyncio.TaskGroup]] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._run(listener)], name="web server", daemon=True)
        self._thread.start()

    def add_https(self, listener: socket.socket, load_certificate: Callable[[ssl.SSLContext], None]) -> None:
        """`load_certificate` is called now, and again from time to time, so that it can renew it."""
        load_certificate(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        self._servers.append(server := self._server())
        server.config.load()
        server.config.ssl = context
        loop, tasks = self._running.result()

        def renew() -> None:
            try:
                load_certificate(context)
            except SetsightError as error:
                log.warning("%s", error)
            loop.call_later(_RENEW_SECONDS, renew)

        loop.call_soon_threadsafe(tasks.create_task, server.serve([listener]))
        loop.call_soon_threadsafe(loop.call_later, _RENEW_SECONDS, renew)

    def close(self) -> None:
        # uvicorn would print a traceback for each request that this cuts short.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        for server in self._servers:
            server.force_exit = server.should_exit = True
        self._thread.join(_STOP_SECONDS)

    async def _run(self, listener: socket.socket) -> None:
        async with asyncio.TaskGroup() as tasks:
            self._running.set_result((asyncio.get_running_loop(), tasks))
            await self._servers[0].serve([listener])

    def _server(self) -> uvicorn.Server:
        config = uvicorn.Config(
            self._app,
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=self._most_connections,
            timeout_graceful_shutdown=1,
        )
        return uvicorn.Server(config)
