"""Serves the page until it is finished with. Training runs on the main thread, where Ctrl-C reaches it."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from setsight.teach.labelling import Labelling
from setsight.web.address import Address, listen
from setsight.web.review.picture_routes import PictureRoutes
from setsight.web.review.routes import ReviewRoutes
from setsight.web.review.session import ReviewSession
from setsight.web.review.training import Training
from setsight.web.review.training_routes import TrainingRoutes
from setsight.web.task_page import WAKE_SECONDS, page_routes, serving

ROUTES = page_routes(Path(__file__).with_name("static"))


def review(
    labelling: Labelling, host: str, port: int, announce: Callable[[str], None], training: Training | None = None
) -> bool:
    """Calls `announce` with the page's link, and blocks. However it ends, the labelling is the caller's alone again.

    Without `training`, the page only labels. Says whether the labels were handed in, for the caller to train on.
    """
    handed_in, finished = threading.Event(), threading.Event()
    with listen(host, port) as listener, closing(ReviewSession(labelling)) as session, ExitStack() as opened:
        routes = [*ROUTES, *ReviewRoutes(session, handed_in.set, bool(training and training.force)).routes]
        if training:
            routes += PictureRoutes(session, training.workflow, Address.of(listener.getsockname()).loopback).routes
            routes += opened.enter_context(closing(TrainingRoutes(session, training, finished.set))).routes
        with serving(routes, listener) as link:
            announce(link)
            while not handed_in.wait(WAKE_SECONDS) and not finished.is_set():
                if training:
                    training.run_if_started(session)
    return handed_in.is_set()
