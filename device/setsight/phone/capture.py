"""Gets the newest picture of the phone, and reads it."""

import math
import statistics
from collections import deque
from collections.abc import Callable

from setsight.clock import Clock
from setsight.phone.board import ScreenBoard
from setsight.phone.link import Link, Screen
from setsight.vision.screen.reader import ScreenReading

ReadScreen = Callable[[Screen], ScreenReading]


class Capture:
    def __init__(self, link: Link, read: ReadScreen, clock: Clock) -> None:
        self._link, self._read, self._clock = link, read, clock
        self.last: ScreenBoard | None = None
        """The latest that was read."""
        self._newest = -math.inf
        self._read_seconds: deque[float] = deque([0.0], maxlen=9)

    def wait(self, seconds: float) -> Screen:
        """A video is silent both when the screen is still and when the link stalls; a screenshot tells which."""
        deadline = self._clock.monotonic() + seconds
        while (left := deadline - self._clock.monotonic()) > 0 and (screen := self._link.next_screen(left)):
            if self._is_newest(screen):
                return screen
        screen = self._link.screenshot()
        self._is_newest(screen)
        return screen

    def poll(self, deadline: float) -> Screen | None:
        """A picture, if one comes soon enough to be read by the deadline."""
        spare = deadline - self._clock.monotonic() - statistics.median(self._read_seconds)
        screen = self._link.next_screen(spare) if self._link.streams and spare > 0 else None
        return screen if screen and self._is_newest(screen) else None

    def read(self, screen: Screen) -> ScreenBoard:
        start = self._clock.monotonic()
        self.last = board = ScreenBoard.of(self._read(screen), screen.time, screen)
        self._read_seconds.append(self._clock.monotonic() - start)
        return board

    def _is_newest(self, screen: Screen) -> bool:
        newest = screen.time >= self._newest
        self._newest = max(self._newest, screen.time)
        return newest
