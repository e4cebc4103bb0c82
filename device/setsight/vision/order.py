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
    centres, depths = quads.mean(axis=1), quads @ _DOWNWARDS
    at_each_tilt = map(_rows, depths.mean(axis=1).T.tolist(), np.ptp(depths, axis=1).T.tolist())
    rows = min(filter(None, at_each_tilt), key=len, default=None)
    if rows is None or len(rows) > (len(quads) + 1) / 2:
        return np.argsort(centres[:, 1], kind="stable").tolist()
    return [card for row in rows for card in sorted(row, key=lambda card: centres[card, 0])]


def _rows(levels: list[float], heights: list[float]) -> list[list[int]]:
    """The rows from the top; none if the cards do not fall into rows."""
    rows: list[list[int]] = []
    for card in sorted(range(len(levels)), key=levels.__getitem__):
        if not rows or levels[card] - levels[rows[-1][-1]] > _STEP_IN_ROW * min(heights[card], heights[rows[-1][-1]]):
            rows.append([card])
        elif levels[card] - levels[rows[-1][0]] > _SPREAD_OF_ROW * heights[card]:
            return []
        else:
            rows[-1].append(card)
    return rows
