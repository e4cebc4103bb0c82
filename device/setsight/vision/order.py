"""Reading order: row by row where cards lie in rows, and otherwise from top to bottom."""

import numpy as np

from setsight.arrays import Array

_TILTS = np.radians(sorted(range(-24, 25, 2), key=abs))
_DOWNWARDS = np.array([-np.sin(_TILTS), np.cos(_TILTS)])
# In card heights: how far one card may sit above the next in its row, and how much a whole row may wander.
_STEP_IN_ROW = 0.45
_SPREAD_OF_ROW = 0.8


def reading_order(quads: Array) -> list[int]:
    if len(quads) < 2:
        return list(range(len(quads)))
    centres, depths = quads.mean(axis=1), (quads @ _DOWNWARDS).transpose(2, 0, 1)
    # From here on, each array has a row for each tilt, with the cards from the top.
    levels, tilts = depths.mean(axis=2), np.arange(len(_TILTS))[:, None]
    order = np.argsort(levels, axis=1, kind="stable")
    levels, heights = levels[tilts, order], np.ptp(depths, axis=2)[tilts, order]
    starts = np.zeros(levels.shape, bool)
    starts[:, 1:] = np.diff(levels) > _STEP_IN_ROW * np.minimum(heights[:, 1:], heights[:, :-1])
    first_in_row = np.maximum.accumulate(starts * np.arange(len(quads)), axis=1)
    wanders = (levels - levels[tilts, first_in_row] > _SPREAD_OF_ROW * heights).any(axis=1)
    counts = np.where(wanders, len(quads), starts.sum(axis=1) + 1)
    if counts[best := counts.argmin()] > (len(quads) + 1) / 2:
        return np.argsort(centres[:, 1], kind="stable").tolist()
    return order[best, np.lexsort((centres[order[best], 0], first_in_row[best]))].tolist()
