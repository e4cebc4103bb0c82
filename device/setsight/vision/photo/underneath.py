"""Finds the end of a card that lies squarely under another. In the locator's small copy the two look like one."""

import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import axes, centres, contains, from_offsets, sample
from setsight.vision.photo.thresholds import Underneath
from setsight.vision.pyramid import Pyramid

# In card coordinates: steps beyond each end, along both blank margins; then points on the paper, and beside the card.
_STEPS = np.arange(1.2, 2.9, 0.2)
_BEYOND = [(end * x, y) for end in (-1, 1) for x in _STEPS for y in (-0.8, 0.8)]
_PROBES = np.array([*_BEYOND, *((x, y) for y in (0.8, -0.8, 1.2, -1.2) for x in (-0.7, 0, 0.7))])


def places_underneath(cards: Array, pyramid: Pyramid) -> Array:
    """A quad wherever a card's paper goes on past its end, and none of the other cards lies there."""
    whiteness = sample(pyramid.picture, from_offsets(_PROBES, cards)).min(axis=2)
    beyond, paper, table = np.split(whiteness, [len(_BEYOND), -6], axis=1)
    light, dark = np.sort(paper)[:, -2, None], np.sort(table)[:, 2, None]
    is_paper = (beyond > light / 2 + dark / 2) & (dark < Underneath.CONTRAST * light)
    runs = is_paper.reshape(len(cards), 2, len(_STEPS), 2).any(axis=3).cumprod(axis=2).sum(axis=2)
    rows, ends = np.nonzero((runs >= Underneath.FEWEST_STEPS) & (runs < len(_STEPS)))
    if not len(rows):
        return cards[:0]
    outward = axes(cards[rows])[0] * (ends - 0.5)[:, None]
    quads = cards[rows] + (outward * (_STEPS[runs[rows, ends], None] - 1.1))[:, None]
    taken = contains(cards, centres(quads) + 0.8 * outward, Underneath.CLEAR_OF).any(axis=0)
    return quads[~taken].astype(np.float32)
