"""Notices that the camera has moved. Pictures from before and after cannot then be compared pixel by pixel."""

from collections.abc import Iterable

import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import area, stack
from setsight.vision.reading import SeenCard

# In mean card sides.
_LEAST_MOVE = 0.05
_FEWEST_LANDMARKS = 3


def camera_shift(before: Iterable[SeenCard], now: Iterable[SeenCard]) -> Array | None:
    """How far most cards have moved, in pixels, if they have."""
    earlier = {seen.card: seen.corners for seen in before if seen.sure}
    both = [seen for seen in now if seen.sure and seen.card in earlier]
    if len(both) < _FEWEST_LANDMARKS:
        return None
    quads = stack([seen.corners for seen in both])
    moves = (quads - stack([earlier[seen.card] for seen in both])).mean(axis=1)
    if np.median(np.linalg.norm(moves, axis=1)) < _LEAST_MOVE * np.sqrt(np.median(area(quads))):
        return None
    return np.median(moves, axis=0)
