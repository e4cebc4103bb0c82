"""A phone's screen as a source."""

import logging
import time
from collections.abc import Iterator
from itertools import count

from setsight.phone.adb.connect import connect
from setsight.sources.frame import Frame, FrameLimiter, OpenSource

log = logging.getLogger(__name__)


class Screenshots(OpenSource):
    """Full-size screenshots, at most `fps` a second. Puts nothing on the phone."""

    live = True

    def __init__(self, serial: str | None, fps: float) -> None:
        self._link, self._fps = connect(serial, fast=False, notice=log.warning), fps
        self.description = f"the {self._link.description}"

    def frames(self) -> Iterator[Frame]:
        limiter = FrameLimiter(self._fps, time)
        for number in count():
            limiter.wait(at_most=1 / self._fps + 1)
            screen = self._link.screenshot()
            yield Frame(screen.pixels, number, screen.time)

    def close(self) -> None:
        self._link.close()
