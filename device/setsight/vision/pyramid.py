"""A picture at several sizes, so that no step depends on the camera's resolution."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels


class Pyramid:
    """A picture and its halves, made when first asked for."""

    def __init__(self, picture: Pixels) -> None:
        self.picture, self._levels = picture, [picture]
        self._copies: dict[int, tuple[Pixels, float]] = {}
        self.height: int = picture.shape[0]
        self.width: int = picture.shape[1]

    def is_outside(self, points: Array) -> Array:
        """Whether each point lies beyond the picture's edge."""
        return np.asarray(((points < 0) | (points > (self.width, self.height))).any(axis=-1))

    def level_for(self, shrink: float) -> tuple[Pixels, int]:
        """The copy from which shrinking the original so many times is at most 1.5 more, and its own factor."""
        wanted = max(0, math.ceil(math.log2(max(shrink, 1) / 1.5)))
        while len(self._levels) <= wanted and min(self._levels[-1].shape[:2]) >= 2:
            self._levels.append(halved(self._levels[-1]))
        level = min(wanted, len(self._levels) - 1)
        return self._levels[level], 2**level

    def with_area(self, pixels: int) -> tuple[Pixels, float]:
        """A copy of about so many pixels, and how many times smaller it is than the original."""
        if pixels not in self._copies:
            shrink = math.sqrt(self.width * self.height / pixels)
            level, factor = self.level_for(shrink)
            size = (max(1, round(self.width / shrink)), max(1, round(self.height / shrink)))
            self._copies[pixels] = (level if factor == shrink else cv2.resize(level, size)), shrink
        return self._copies[pixels]


def halved(picture: Pixels) -> Pixels:
    height, width = picture.shape[0] // 2, picture.shape[1] // 2
    # Even sides keep OpenCV on its fast path for exact halving.
    return cv2.resize(picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def scale_up(points: Array, factor: float | tuple[float, float] | Array) -> Array:
    """From a reduced copy's pixels to the original's. A pixel's centre lies half a pixel from its corner."""
    return (points + 0.5) * factor - 0.5


def scale_down(points: Array, factor: float | tuple[float, float] | Array) -> Array:
    """The inverse of `scale_up`."""
    return (points + 0.5) / factor - 0.5
