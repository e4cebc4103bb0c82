"""Serves a page that one command opens for one task."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.web.address import Address
from setsight.web.guard import Guard
from setsight.web.routes.pages import shared_file, static_file
from setsight.web.server import WebServer
from setsight.web.token import token_for

_MOST_CONNECTIONS = 64
WAKE_SECONDS = 0.2
"""How long the command may wait at a time. Windows does not let Ctrl-C into a wait that has no end."""


def page_routes(folder: Path) -> list[Route]:
    """The page in `folder`. It finds its own files under the name of the folder above, and shared ones in /static."""

    async def own_file(request: Request) -> Response:
        return static_file(request.path_params.get("name", "index.html"), folder=folder)

    own = f"/{folder.parent.name}/{{name}}"
    return [Route("/", own_file), Route(own, own_file), Route("/static/{name}", shared_file)]


def last_answer(finish: Callable[[], None]) -> Response:
    """`finish` is called only once the answer has gone, since it stops the server."""
    return JSONResponse({}, background=BackgroundTask(finish))


@contextmanager
def serving(routes: Sequence[Route], listener: socket.socket) -> Iterator[str]:
    """Gives the page's link."""
    address = Address.of(listener.getsockname())
    token = token_for(address)
    with closing(WebServer(Guard(Starlette(routes=routes), address, token), listener, _MOST_CONNECTIONS)):
        yield address.link(token)
