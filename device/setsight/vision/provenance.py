"""Tells a screenshot from a photo: only on a screen do edges run exactly along the rows and columns of pixels."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.pyramid import Pyramid

_PROBES, _WORKING_AREA = 3000, 640 * 400
# An exact edge rises by so many grey levels, and so many pixels further along has changed by this share of its rise.
_RISE, _RUN, _DRIFT = 12, 12, 1 / 32
# Photos have under 2% of such edges, and screens over 6%.
_EXACT_ON_A_SCREEN = 0.04
# Shares of neighbouring pixels that are equal. Any screen has more than the first, which spares most photos the rest.
# A dithered gradient has the fewest, an eighth, since each channel is equal half of the time.
_NOISY, _ALL_BUT_BLANK = 0.1, 0.75
_DIMMEST_SCREEN = 80


def is_screenshot(pixels: Pixels) -> bool | None:
    """None for a picture that is all but blank, or so dark that compression has made it of blocks."""
    if (flat := _flat_share(pixels)) < _NOISY:
        return False
    grey = cv2.cvtColor(Pyramid(pixels).with_area(_WORKING_AREA)[0], cv2.COLOR_BGR2GRAY).astype(np.int16)
    if grey.max() < _DIMMEST_SCREEN:
        return None
    if all(_exact_share(plane) > _EXACT_ON_A_SCREEN for plane in (grey, grey.T)):
        return True
    return None if flat > _ALL_BUT_BLANK else False


def is_flat(pixels: Pixels) -> bool:
    """Whether most of it is without a camera's noise."""
    return _flat_share(pixels) > 0.5


def _flat_share(pixels: Pixels) -> float:
    step, apart = max(1, int((pixels.size / 3 / _PROBES) ** 0.5)), max(1, max(pixels.shape) // 500)
    same = (pixels[:-apart:step, :-apart:step] == pixels[apart::step, apart::step]).all(axis=2)
    return float(same.mean()) if same.size else 1


def _exact_share(plane: Array) -> float:
    """Of the edges that run along the rows."""
    rise = np.abs(plane[2:, :-_RUN] - plane[:-2, :-_RUN])
    drift = np.abs(plane[:, _RUN:] - plane[:, :-_RUN])
    edges = rise > _RISE
    exact = edges & (round(1 / _DRIFT) * (drift[:-2] + drift[1:-1] + drift[2:]) < rise)
    return np.count_nonzero(exact) / (np.count_nonzero(edges) + _RUN)
