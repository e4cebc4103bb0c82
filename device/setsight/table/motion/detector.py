"""Says of each frame whether anything moves, and where."""

from enum import IntEnum

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.table.motion.thumbnail import Thumbnail, is_change
from setsight.table.thresholds import Moving

_CELL = np.ones((Moving.CELL,) * 2, np.uint8)


class Motion(IntEnum):
    NONE = 0
    LIGHT = 1
    ASIDE = 2
    """Away from the cards, or in a spot that has been restless for long."""
    AT_THE_CARDS = 3
    ALL_OVER = 4
    """In nearly every part with much detail, as when the camera moves."""


class MotionDetector:
    def __init__(self, first: Thumbnail) -> None:
        # Each frame is compared with the last one that had motion, so that slow motion adds up.
        self._before = first
        self._activity = np.zeros(first.pixels.shape[:2], np.float32)

    def see(self, now: Thumbnail, seconds: float, zone: Array) -> Motion:
        """`seconds` have passed since the frame before, and `zone` is a mask of where the cards are."""
        gains = now.gains_since(self._before)
        moved = now.changed_since(self._before, gains)
        heeded, near = moved & zone & (self._activity < Moving.RESTLESS), cv2.dilate(moved.view(np.uint8), _CELL)
        cv2.accumulateWeighted(near, self._activity, min(seconds / Moving.MEMORY, Moving.MOST_WEIGHT))
        if not is_change(moved) and np.abs(np.log(gains)).max() < Moving.LIGHT_DRIFT:
            return Motion.NONE
        self._before = now
        if not is_change(moved):
            return Motion.LIGHT
        contrast = cv2.absdiff(*now.bounds)[::2, ::2, 1]
        detailed, near = contrast >= Moving.DETAILED * contrast.max(), near[::2, ::2]
        if np.count_nonzero(near & detailed) > Moving.ALL_OVER * np.count_nonzero(detailed):
            return Motion.ALL_OVER
        return Motion.AT_THE_CARDS if is_change(heeded) else Motion.ASIDE
