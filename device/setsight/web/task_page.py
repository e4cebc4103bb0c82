"""Serves a page that one command opens for one task."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.web.address import Address, listen
from setsight.web.guard import Guard
from setsight.web.routes.pages import shared_file, static_file
from setsight.web.server import WebServer
from setsight.web.token import token_for

_MOST_CONNECTIONS = 64
# Windows does not let Ctrl-C into a wait that has no end.
_WAKE_SECONDS = 0.5


def page_routes(folder: Path) -> list[Route]:
    """The page in `folder`. It finds its own files under the name of the folder above, and shared ones in /static."""

    async def own_file(request: Request) -> Response:
        return static_file(request.path_params.get("name", "index.html"), folder=folder)

    own = f"/{folder.parent.name}/{{name}}"
    return [Route("/", own_file), Route(own, own_file), Route("/static/{name}", shared_file)]


def serve_until(
    finished: threading.Event, routes: Sequence[Route], host: str, port: int, announce: Callable[[str], None]
) -> None:
    """Calls `announce` with the page's link, and blocks."""
    with listen(host, port) as listener:
        address = Address.of(listener.getsockname(), "")
        token = token_for(address)
        with closing(WebServer(Guard(Starlette(routes=routes), address, token), listener, _MOST_CONNECTIONS)):
            announce(address.link(token))
            while not finished.wait(_WAKE_SECONDS):
                pass
