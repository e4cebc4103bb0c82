"""Serves the page until it is finished with. Training runs on the main thread, where Ctrl-C reaches it."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from setsight.teach.labelling import Labelling
from setsight.web.ports import open_ports
from setsight.web.review.picture_routes import PictureRoutes
from setsight.web.review.routes import ReviewRoutes
from setsight.web.review.session import ReviewSession
from setsight.web.review.training import Training
from setsight.web.review.training_routes import TrainingRoutes
from setsight.web.routes.pages import page_routes
from setsight.web.server import WebServer
from setsight.web.task_page import WAKE_SECONDS


def review(
    labelling: Labelling, host: str, port: int, announce: Callable[[WebServer], None], training: Training | None = None
) -> bool:
    """Calls `announce` once the page is served, and blocks. However it ends, the labelling is the caller's alone again.

    Without `training`, the page only labels. Says whether the labels were handed in, for the caller to train on.
    """
    handed_in, finished = threading.Event(), threading.Event()
    with open_ports(host, port) as ports, closing(ReviewSession(labelling)) as session, ExitStack() as opened:
        routes = [*page_routes(Path(__file__).with_name("static"))]
        routes += ReviewRoutes(session, handed_in.set, bool(training and training.force)).routes
        if training:
            routes += PictureRoutes(session, training.workflow, ports.secure is None).routes
            routes += opened.enter_context(closing(TrainingRoutes(session, training, finished.set))).routes
        with WebServer(routes, ports) as server:
            announce(server)
            while not handed_in.wait(WAKE_SECONDS) and not finished.is_set():
                if training:
                    training.run_if_started(session)
    return handed_in.is_set()
