"""What lies around the cards. While it stays the same, no card has come or moved, and none need be searched for."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels

_STEP = 2
# Out of 255: more than a video's ringing beside a card that has changed.
_CHANGED = 24


class Backdrop:
    def __init__(self, picture: Pixels, boxes: Array) -> None:
        self._shape = picture.shape
        self._small = _shrunk(picture)
        self._mask = np.full(self._small.shape[:2], 255, np.uint8)
        for left, top, right, bottom in np.maximum((boxes + np.array([-1, -1, 2, 2])) // _STEP, 0).astype(int).tolist():
            self._mask[top:bottom, left:right] = 0

    def shows_in(self, picture: Pixels) -> bool:
        if picture.shape != self._shape:
            return False
        difference = cv2.cvtColor(cv2.absdiff(_shrunk(picture), self._small), cv2.COLOR_BGR2GRAY)
        return bool(cv2.bitwise_and(difference, self._mask).max() < _CHANGED)


def _shrunk(picture: Pixels) -> Pixels:
    size = (max(1, picture.shape[1] // _STEP), max(1, picture.shape[0] // _STEP))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
