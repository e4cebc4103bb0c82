"""Picks out frames in which nothing moves, for commands that follow no game."""

import math

from setsight.table.glance import Glance
from setsight.table.sources.frame import Frame

_MOVING_SHARE = 0.005


class Stills:
    def __init__(self, seconds_apart: float) -> None:
        self._seconds_apart = seconds_apart
        self._previous: Glance | None = None
        self._due = -math.inf

    def picks(self, frame: Frame) -> bool:
        """Ask of every frame, in order."""
        glance = Glance(frame.pixels, frame.size)
        previous, self._previous = self._previous, glance
        if previous is None or frame.time < self._due or glance.since(previous).mask.mean() >= _MOVING_SHARE:
            return False
        self._due = frame.time + self._seconds_apart
        return True
