"""A thumbnail of a frame, cheap enough to make for every one, that tells where two frames differ."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from setsight.arrays import Array, Corners, Pixels
from setsight.sources.frame import Frame
from setsight.table.thresholds import Change

AROUND = np.ones((3, 3), np.uint8)
# Logarithms are kept in bytes, with this many levels to each factor of e.
_LEVELS = 60
_LOGS = np.rint(_LEVELS * np.log1p(np.arange(256) / Change.FLOOR)).astype(np.uint8)


def is_change(pixels: Array) -> bool:
    """Whether enough of a mask is set for it to be more than noise."""
    return int(np.count_nonzero(pixels)) >= Change.FEWEST


@dataclass(frozen=True, eq=False)
class Thumbnail:
    pixels: Pixels
    full_size: tuple[int, int]

    @classmethod
    def of(cls, frame: Frame) -> Self:
        shrink = math.sqrt(math.prod(frame.size) / Change.THUMBNAIL_AREA)
        width, height = (max(1, round(side / shrink)) for side in frame.size)
        # Averaging a few samples costs a fifth of averaging every pixel.
        across, down = width * Change.SAMPLES_ACROSS, height * Change.SAMPLES_ACROSS
        method = cv2.INTER_NEAREST_EXACT if frame.pixels.shape[1] >= Change.SPARSE * across else cv2.INTER_LINEAR
        samples = cv2.resize(frame.pixels, (across, down), interpolation=method)
        halved = cv2.resize(samples, (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
        # The blur keeps a thin line from jumping to the next pixel at the least tremble.
        return cls(cv2.pyrDown(halved), frame.size)

    @property
    def scale(self) -> float:
        """Its size against the full one."""
        return self.pixels.shape[1] / self.full_size[0]

    @cached_property
    def bounds(self) -> tuple[Pixels, Pixels]:
        """The darkest and the lightest that each pixel could show with noise, and if the camera trembled."""
        own, near, share = 1 - Change.TREMBLE, Change.TREMBLE, Change.SHARE
        low = cv2.addWeighted(self.pixels, own - share, cv2.erode(self.pixels, AROUND), near, -Change.FLOOR)
        return low, cv2.addWeighted(self.pixels, own + share, cv2.dilate(self.pixels, AROUND), near, Change.FLOOR)

    @cached_property
    def _probes(self) -> Array:
        return self.pixels[::9, ::9].reshape(-1, 3).T + np.float32(1)

    @cached_property
    def _logs(self) -> tuple[Sequence[Pixels], Array]:
        """Those of each channel, and how far the green one stands out from its neighbours'."""
        planes = cv2.split(cv2.LUT(self.pixels, _LOGS))
        return planes, cv2.subtract(planes[1], cv2.blur(planes[1], AROUND.shape), dtype=cv2.CV_16S)

    def gains_since(self, earlier: Self) -> Array:
        """How much brighter the whole picture has become in each channel, by the third of it that agrees best."""
        ratios = self._probes / earlier._probes
        order = ratios[1].argsort()
        logs, third = np.log(ratios[1].take(order)), len(order) // 3
        # The lighter part is favoured, since a shadow agrees with itself too.
        first = int((logs[third:] - 1.1 * logs[: len(logs) - third]).argmin())
        middle = np.sort(ratios.take(order[first : first + third + 1], axis=1))[:, third // 4 : third - third // 4 + 1]
        return middle.sum(axis=1) / middle.shape[1]

    def changed_since(self, earlier: Self, gains: Array) -> Array:
        """A mask. Neither the `gains` nor a tremble count."""
        forwards = cv2.inRange(cv2.transform(earlier.pixels, np.diag(gains)), *self.bounds)
        backwards = cv2.inRange(cv2.transform(self.pixels, np.diag(1 / gains)), *earlier.bounds)
        changed = (cv2.min(forwards, backwards) == 0).view(np.uint8)
        mask = changed * cv2.boxFilter(changed, -1, AROUND.shape, normalize=False) >= Change.FEWEST_TOGETHER
        # A tremble brings new things in at the rim, so there the next line inwards counts.
        if min(mask.shape) > 2:
            mask[0], mask[-1] = mask[1], mask[-2]
            mask[:, 0], mask[:, -1] = mask[:, 1], mask[:, -2]
        return np.asarray(mask)

    def is_more_than_shade(self, earlier: Self, gains: Array, only_now: bool) -> Array:
        """A mask. A shadow scales the three channels alike, smoothly, and only so far.

        With `only_now`, it is less likely to have left than come, and only an edge that is in this picture counts.
        """
        (now, detail), (before, old_detail) = self._logs, earlier._logs
        pairs = zip(now, before, (_LEVELS * np.log(gains)).tolist(), strict=True)
        blue, green, red = (cv2.addWeighted(new, 1, old, -1, 128 - gain) for new, old, gain in pairs)
        tint = cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red)
        edge = np.abs(detail) - np.abs(old_detail) if only_now else np.abs(detail - old_detail)
        most_tint, depth, most_lighter, most_edge = (round(_LEVELS * limit) for limit in Change.SHADE)
        is_deep = (green < 128 - depth) | (green > 128 + (most_lighter if only_now else depth))
        return np.asarray((tint > most_tint) | is_deep | (edge > most_edge))

    def region(self, quads: Iterable[Corners], margin: float = 0) -> Array:
        """A mask of quads given at full size, each grown on all sides by `margin` times its own mean side."""
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        for quad in quads:
            outline = np.rint(np.multiply(quad, self.scale) - 0.5).astype(np.int32)
            cv2.fillConvexPoly(mask, outline, (1,))
            if margin:
                cv2.polylines(mask, [outline], True, (1,), max(2, round(margin * cv2.arcLength(outline, True) / 2)))
        return mask.view(bool)
