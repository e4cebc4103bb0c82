"""Reading order: row by row where cards lie in rows, and otherwise from top to bottom."""

import numpy as np

from setsight.arrays import Array

_TILTS = np.radians(sorted(range(-24, 25, 2), key=abs))
# In card heights: how far one card may sit above the next in its row, and how much a whole row may wander.
_STEP_IN_ROW = 0.45
_SPREAD_OF_ROW = 0.8


def reading_order(quads: Array) -> list[int]:
    centres = quads.mean(axis=1)
    if len(quads) < 2:
        return list(range(len(quads)))
    found = [rows for tilt in _TILTS if (rows := _rows(quads, tilt))]
    rows = min(found, key=len, default=None)
    if rows is None or len(rows) > len(quads) / 2 + 0.5:
        return np.argsort(centres[:, 1], kind="stable").tolist()
    return [int(card) for row in rows for card in row[np.argsort(centres[row, 0])]]


def _rows(quads: Array, tilt: float) -> list[Array]:
    """The rows at this tilt, from the top; none if the cards do not fall into rows."""
    depths = quads @ (-np.sin(tilt), np.cos(tilt))
    order = np.argsort(depths.mean(axis=1))
    levels, heights = depths.mean(axis=1)[order], np.ptp(depths, axis=1)[order]
    starts = np.flatnonzero(np.diff(levels) > _STEP_IN_ROW * np.minimum(heights[1:], heights[:-1])) + 1
    first, last = np.append(0, starts), np.append(starts, len(order)) - 1
    if (levels[last] - levels[first] > _SPREAD_OF_ROW * heights[last]).any():
        return []
    return np.split(order, starts)
