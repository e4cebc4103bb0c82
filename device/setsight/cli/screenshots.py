"""A phone as a source of frames. Import this inside a command: it loads OpenCV."""

import time
from collections.abc import Iterator, Sequence
from itertools import count

from setsight.arrays import Corners
from setsight.cli.terminal import complain
from setsight.phone.adb.connect import connect
from setsight.sources.frame import Frame, FrameLimiter


class Screenshots:
    """Full-size screenshots, at most `fps` a second. Puts nothing on the phone."""

    live = True

    def __init__(self, serial: str | None, fps: float) -> None:
        self._link, self._fps = connect(serial, fast=False, notice=complain), fps
        self.description = f"the {self._link.description}"

    def frames(self) -> Iterator[Frame]:
        pace = FrameLimiter(self._fps, time)
        for number in count():
            pace.wait(at_most=1 / self._fps + 1)
            screen = self._link.screenshot()
            yield Frame(screen.pixels, number, screen.time)

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        """A screen has nothing to adjust."""

    def close(self) -> None:
        self._link.close()
