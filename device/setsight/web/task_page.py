"""What the pages that one command opens for one task share."""

from collections.abc import Callable

from starlette.background import BackgroundTask
from starlette.responses import JSONResponse, Response

WAKE_SECONDS = 0.2
"""How long the command may wait at a time. Windows does not let Ctrl-C into a wait that has no end."""


def last_answer(finish: Callable[[], None]) -> Response:
    """`finish` is called only once the answer has gone, since it stops the server."""
    return JSONResponse({}, background=BackgroundTask(finish))
