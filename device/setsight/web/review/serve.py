"""Serves the review page until its Train button is pressed."""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.teach.labelling import Labelling
from setsight.web.address import Address, listen
from setsight.web.guard import Guard
from setsight.web.review import serve
from setsight.web.review.routes import ReviewRoutes
from setsight.web.review.session import ReviewSession
from setsight.web.routes.pages import shared_file, static_file
from setsight.web.server import WebServer
from setsight.web.token import token_for

_MOST_CONNECTIONS = 64
# Windows does not let Ctrl-C into a wait that has no end.
_WAKE_SECONDS = 0.5
_FOLDER = Path(__file__).with_name("static")


def review(labelling: Labelling, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the page's link, and blocks. However it ends, the labelling is the caller's alone again."""
    finished = threading.Event()
    with listen(host, port) as listener, closing(ReviewSession(labelling)) as session:
        address = Address.of(listener.getsockname(), "")
        token = token_for(address)
        app = Starlette(routes=[*serve.ROUTES, *ReviewRoutes(session, finished.set).routes])
        with closing(WebServer(Guard(app, address, token), listener, _MOST_CONNECTIONS)):
            announce(address.link(token))
            while not finished.wait(_WAKE_SECONDS):
                pass


async def _own_file(request: Request) -> Response:
    return static_file(request.path_params.get("name", "index.html"), folder=_FOLDER)


ROUTES = [Route("/", _own_file), Route("/review/{name}", _own_file), Route("/static/{name}", shared_file)]
