"""Serves the review page until its Train button is pressed."""

import threading
from collections.abc import Callable
from contextlib import closing

from starlette.applications import Starlette

from setsight.dataset.lesson import Lesson
from setsight.web.address import Address, listen
from setsight.web.guard import Guard
from setsight.web.review import pages
from setsight.web.review.desk import Desk
from setsight.web.review.routes import ReviewRoutes
from setsight.web.server import Server
from setsight.web.token import token_for

_MOST_CONNECTIONS = 64
# Windows does not let Ctrl-C into a wait that has no end.
_WAKE_SECONDS = 0.5


def review(lesson: Lesson, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the page's link, and blocks. However it ends, the lesson is the caller's alone again."""
    finished = threading.Event()
    with listen(host, port) as listener, closing(Desk(lesson)) as desk:
        address = Address.of(listener.getsockname(), "")
        token = token_for(address)
        app = Starlette(routes=[*pages.ROUTES, *ReviewRoutes(desk, finished.set).routes])
        with closing(Server(Guard(app, address, token), listener, _MOST_CONNECTIONS)):
            announce(address.link(token))
            while not finished.wait(_WAKE_SECONDS):
                pass
