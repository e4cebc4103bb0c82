"""The phone itself: its screen, its files, what runs on it and what is wrong with it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.sim.phone.app import PACKAGE, GameResult, Position
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter
from setsight.sim.phone.other_app import open_app
from setsight.sim.phone.view import View

INJECTION_REFUSED = (
    "java.lang.SecurityException: Injecting input events requires the caller (or the source of the "
    "instrumentation, if any) to have the INJECT_EVENTS permission."
)


class Tap(NamedTuple):
    time: float
    """On `time.monotonic`."""
    x: float
    y: float
    """Shares of the upright screen."""
    package: str | None
    """The app in front; None for the shade and the lock screen."""


class ScreenContent(NamedTuple):
    """All that decides what the screen looks like."""

    view: View
    lit: bool
    rotated: bool


class Handset:
    def __init__(self, seed: int, conditions: Conditions, position: Position | None) -> None:
        self.seed = seed
        self.conditions = conditions
        self.storage: dict[str, bytes] = {}
        self.changed = threading.Condition()
        """Guards the app, and is notified when the screen may have changed."""
        self.lit = True
        self.rotated = False
        self.taps_blocked = False
        self.scrcpy_broken = False
        self.stalled_until = 0.0
        self._app = open_app(seed, conditions, position)
        self._front: str | None = PACKAGE
        self._frozen: View | None = None
        self._taps: list[Tap] = []
        self._processes: list[str] = []
        self._painters: dict[tuple[int, int], Painter] = {}

    @property
    def front(self) -> str | None:
        return self._front if self.lit else None

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.conditions.screen_size
        return (height, width) if self.rotated else (width, height)

    def view(self, now: float) -> View:
        with self.changed:
            return self._frozen or self._app.view(now)

    def scene(self, now: float) -> ScreenContent:
        return ScreenContent(self.view(now), self.lit, self.rotated)

    def next_change(self, now: float) -> float:
        with self.changed:
            return self._app.next_change(now)

    def picture(self, scene: ScreenContent, upright_size: tuple[int, int]) -> Pixels:
        if upright_size not in self._painters:
            self._painters[upright_size] = Painter(upright_size, self.conditions.skin, self._app.layout)
        picture = self._painters[upright_size].draw(scene.view)
        if not scene.lit:
            picture = np.zeros_like(picture)
        return cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE) if scene.rotated else picture

    def tap(self, x: float, y: float, now: float) -> None:
        """A tap at shares of the screen as it is held."""
        if self.rotated:
            x, y = 1 - y, x
        with self._changing():
            self._taps.append(Tap(now, x, y, self.front))
            if self.front == PACKAGE:
                self._app.tap(x, y, now)

    def swipe(self, start: tuple[float, float], end: tuple[float, float], now: float) -> None:
        with self._changing():
            if self.front == PACKAGE:
                self._app.swipe(start, end, now)

    @contextmanager
    def process(self, name: str) -> Iterator[None]:
        self._processes.append(name)
        try:
            yield
        finally:
            self._processes.remove(name)

    def results(self) -> list[GameResult]:
        with self.changed:
            return self._app.results

    def running(self) -> list[str]:
        return list(self._processes)

    def files(self) -> list[str]:
        return sorted(self.storage)

    def taps(self) -> list[Tap]:
        return list(self._taps)

    def start_game(self) -> None:
        with self._changing():
            self._app.start_game(time.monotonic())

    def rotate(self) -> None:
        with self._changing():
            self.rotated = not self.rotated

    def switch_screen(self, on: bool) -> None:
        with self._changing():
            self.lit = on

    def block_taps(self) -> None:
        self.taps_blocked = True

    def break_scrcpy(self) -> None:
        self.scrcpy_broken = True

    def bring_to_front(self, package: str | None) -> None:
        with self._changing():
            self._frozen = None if package == PACKAGE else self.view(time.monotonic())
            self._front = package

    def stall_video(self, seconds: float) -> None:
        self.stalled_until = time.monotonic() + seconds

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.changed:
            yield
            self.changed.notify_all()
