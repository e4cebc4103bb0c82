"""A thumbnail of a frame, cheap enough to make for every one, that tells where two frames differ."""

import math
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from setsight.arrays import Array, Corners, Pixels
from setsight.table.thresholds import Handheld, Motion

_AROUND = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Change:
    mask: Array
    gains: Array
    """How much brighter the whole picture has become in each channel. That alone is no change."""

    def touches(self, region: Array) -> bool:
        return int(np.count_nonzero(self.mask & region)) >= Motion.FEWEST_CHANGED


class Thumbnail:
    def __init__(self, frame: Pixels, full_size: tuple[int, int]) -> None:
        self.full_size = full_size
        shrink = math.sqrt(math.prod(self.full_size) / Motion.THUMBNAIL_AREA)
        width, height = (max(1, round(side / shrink)) for side in self.full_size)
        # Averaging a few samples costs a fifth of averaging every pixel.
        across, down = width * Motion.SAMPLES_ACROSS, height * Motion.SAMPLES_ACROSS
        method = cv2.INTER_NEAREST_EXACT if frame.shape[1] >= Motion.SPARSE * across else cv2.INTER_LINEAR
        samples = cv2.resize(frame, (across, down), interpolation=method)
        halved = cv2.resize(samples, (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
        # Blurred, or a thin line would jump from one pixel to the next at the least tremble.
        self.pixels = cv2.resize(cv2.blur(halved, (3, 3)), (width, height), interpolation=cv2.INTER_AREA)
        # What each pixel could show if the camera trembled.
        self._darkest, self._lightest = (
            cv2.addWeighted(self.pixels, 1 - Motion.TREMBLE, extreme(self.pixels, _AROUND), Motion.TREMBLE, 0)
            for extreme in (cv2.erode, cv2.dilate)
        )
        self._probes = _probes(self.pixels)

    def since(self, earlier: "Thumbnail") -> Change:
        gains = np.sort(self._probes / earlier._probes, axis=0)[len(self._probes) // 2]
        relight = np.diag(gains)
        before, darkest, lightest = (
            cv2.transform(plane, relight) for plane in (earlier.pixels, earlier._darkest, earlier._lightest)
        )
        excess = cv2.max(
            cv2.max(cv2.subtract(self.pixels, lightest), cv2.subtract(darkest, self.pixels)),
            cv2.max(cv2.subtract(before, self._lightest), cv2.subtract(self._darkest, before)),
        )
        noise = float(np.minimum(excess[::5, ::5], Motion.MOST_NOISE).mean())
        allowed = cv2.convertScaleAbs(before, alpha=Motion.SHARE, beta=Motion.FLOOR + Motion.NOISE_MULTIPLE * noise)
        blue, green, red = cv2.split(cv2.subtract(excess, allowed))
        changed = (cv2.max(cv2.max(blue, green), red) > 0).astype(np.uint8)
        mask = changed * cv2.boxFilter(changed, -1, _AROUND.shape, normalize=False) >= Motion.FEWEST_TOGETHER
        # A tremble brings new things in at the rim, so there the next line inwards counts.
        if min(mask.shape) > 2:
            mask[0], mask[-1] = mask[1], mask[-2]
            mask[:, 0], mask[:, -1] = mask[:, 1], mask[:, -2]
        return Change(mask, gains)

    def moves_all_over(self, motion: Change) -> bool:
        """Whether nearly every part with much detail is in motion, as when the camera moves and not a hand."""
        if not motion.mask.any():
            return False
        cell = np.ones((Handheld.CELL,) * 2, np.uint8)
        contrast, moving = (
            cv2.dilate(plane, cell)[Handheld.CELL // 2 :: Handheld.CELL, Handheld.CELL // 2 :: Handheld.CELL]
            for plane in (cv2.subtract(self._lightest, self._darkest)[..., 1], motion.mask.view(np.uint8))
        )
        detailed = contrast >= Handheld.DETAILED * contrast.max(initial=0)
        return bool(moving[detailed].sum() > Handheld.MOST_CELLS * detailed.sum())

    def shifted(self, shift: Array) -> Self:
        """`shift` is at full size."""
        size, moved = self.pixels.shape[1::-1], copy(self)
        warp = np.column_stack([np.eye(2), shift * size / self.full_size])
        moved.pixels, moved._darkest, moved._lightest = (
            cv2.warpAffine(plane, warp, size, borderMode=cv2.BORDER_REPLICATE)
            for plane in (self.pixels, self._darkest, self._lightest)
        )
        moved._probes = _probes(moved.pixels)
        return moved

    def region(self, quads: Iterable[Corners], margin: float = 0) -> Array:
        """A mask of quads given at full size, each grown on all sides by `margin` times its own mean side."""
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        scale = np.divide(mask.shape[::-1], self.full_size)
        for quad in quads:
            points = np.array(quad) * scale - 0.5
            outline = points.round().astype(np.int32)
            cv2.fillConvexPoly(mask, outline, (1,))
            if margin:
                reach = margin * np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1).mean()
                cv2.polylines(mask, [outline], True, (1,), max(2, round(2 * reach)))
        return mask.view(bool)


def _probes(pixels: Pixels) -> Array:
    return pixels[::7, ::7].reshape(-1, 3) + np.float32(2)
