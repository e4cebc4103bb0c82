"""Serves the page until it is finished with. Training runs on the main thread, where Ctrl-C reaches it."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.teach.labelling import Labelling
from setsight.web.address import Address, listen
from setsight.web.guard import Guard
from setsight.web.review import serve
from setsight.web.review.picture_routes import PictureRoutes
from setsight.web.review.routes import ReviewRoutes
from setsight.web.review.session import ReviewSession
from setsight.web.review.training import Training
from setsight.web.review.training_routes import TrainingRoutes
from setsight.web.routes.pages import shared_file, static_file
from setsight.web.server import WebServer
from setsight.web.token import token_for

_MOST_CONNECTIONS = 64
# Windows does not let Ctrl-C into a wait that has no end.
_WAKE_SECONDS = 0.2
_FOLDER = Path(__file__).with_name("static")


def review(
    labelling: Labelling, host: str, port: int, announce: Callable[[str], None], training: Training | None = None
) -> bool:
    """Calls `announce` with the page's link, and blocks. However it ends, the labelling is the caller's alone again.

    Without `training`, the page only labels. Says whether the labels were handed in, for the caller to train on.
    """
    handed_in, finished = threading.Event(), threading.Event()
    with listen(host, port) as listener, closing(ReviewSession(labelling)) as session, ExitStack() as opened:
        address = Address.of(listener.getsockname(), "")
        token = token_for(address)
        routes = [*serve.ROUTES, *ReviewRoutes(session, handed_in.set, bool(training and training.force)).routes]
        if training:
            routes += PictureRoutes(session, training.workflow, address.loopback).routes
            routes += opened.enter_context(closing(TrainingRoutes(session, training, finished.set))).routes
        with closing(WebServer(Guard(Starlette(routes=routes), address, token), listener, _MOST_CONNECTIONS)):
            announce(address.link(token))
            while not handed_in.wait(_WAKE_SECONDS) and not finished.is_set():
                if training:
                    training.run_if_started(session)
    return handed_in.is_set()


async def _own_file(request: Request) -> Response:
    return static_file(request.path_params.get("name", "index.html"), folder=_FOLDER)


ROUTES = [Route("/", _own_file), Route("/review/{name}", _own_file), Route("/static/{name}", shared_file)]
