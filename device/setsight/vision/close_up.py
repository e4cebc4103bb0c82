"""Cards far from the camera are too small in a working copy, so their part of the picture is read by itself."""

import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import area

# As shares of the picture: a card whose symbols are hard to trace, and the largest window that helps.
_DISTANT, _LARGEST_WINDOW = 1 / 300, 0.5
# In mean card sides: room for two rows that were overlooked.
_MARGIN = 3


def close_up(cards: Array, width: int, height: int) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of a window around the cards, if they are small and lie together."""
    if not len(cards) or (size := float(np.median(area(cards)))) > _DISTANT * width * height:
        return None
    points, margin = cards.reshape(-1, 2), _MARGIN * size**0.5
    window = np.clip([points.min(axis=0) - margin, points.max(axis=0) + margin], 0, (width, height))
    left, top, right, bottom = window.astype(int).ravel().tolist()
    helps = 0 < (right - left) * (bottom - top) < _LARGEST_WINDOW * width * height
    return (left, top, right, bottom) if helps else None
