"""What lies between and beside the cards. While it stays the same, no card has come or moved."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.screen.boxes import inside, sizes
from setsight.vision.screen.rectangles import usual_gap

# Out of 255: more than a video's ringing beside a card that has changed.
_CHANGED = 24
# In pixels: a box is only this exact.
_MARGIN = 2
# Into the place of a further row or column, as a share of a card. A clock or a score lies further out.
_REACH = 0.12
_OUTWARD = np.array([-1, -1, 1, 1])


class Background:
    def __init__(self, picture: Pixels, boxes: Array) -> None:
        size, gap = sizes(boxes[0]), usual_gap(boxes)
        grid = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
        self._region, self._shape = grid + _OUTWARD * (gap + _REACH * size.min() + _MARGIN), picture.shape
        self._pixels = inside(picture, self._region).copy()
        mask = np.full(picture.shape[:2], 255, np.uint8)
        for box in boxes:
            inside(mask, box + _OUTWARD * _MARGIN)[:] = 0
        self._mask = inside(mask, self._region)

    def shows_in(self, picture: Pixels) -> bool:
        if picture.shape != self._shape:
            return False
        difference = cv2.cvtColor(cv2.absdiff(inside(picture, self._region), self._pixels), cv2.COLOR_BGR2GRAY)
        return bool(cv2.bitwise_and(difference, self._mask).max() < _CHANGED)
