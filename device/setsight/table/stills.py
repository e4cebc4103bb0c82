"""Picks out frames in which nothing moves, for commands that follow no game."""

import math

from setsight.sources.frame import Frame
from setsight.table.motion.thumbnail import Thumbnail

_MOVING_SHARE = 0.005


class Stills:
    def __init__(self, seconds_apart: float) -> None:
        self._seconds_apart = seconds_apart
        self._previous: Thumbnail | None = None
        self._due = -math.inf

    def picks(self, frame: Frame) -> bool:
        """Ask of every frame, in order."""
        thumbnail = Thumbnail(frame.pixels, frame.size)
        previous, self._previous = self._previous, thumbnail
        if previous is None or frame.time < self._due or thumbnail.since(previous).mask.mean() >= _MOVING_SHARE:
            return False
        self._due = frame.time + self._seconds_apart
        return True
