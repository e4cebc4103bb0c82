"""A patterned cloth has spots that pass for cards. Beside a tidy layout, they do not lie as its cards do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from setsight.arrays import Array, Corners
from setsight.table.board import is_whole_deal
from setsight.vision.geometry import axes, contains, nearest_first, same_place, stack
from setsight.vision.reading import Doubt, SeenCard

# A card read this well is in play however it lies.
_BEYOND_DOUBT = 0.97
_FEWEST_TO_GO_BY = 3
# How far a card's sides may differ from its neighbour's, as a share of their length; 0.3 is a turn of 17 degrees.
_UNLIKE = 0.3
_TIDY_SHARE = 0.8
# In card coordinates. A neighbour's centre is at 2 or beyond.
CROWDING = 1.6
_STRAY_CONFIDENCE = 0.5


def without_strays(
    cards: list[SeenCard], unread: list[Corners], layout: list[SeenCard], last_deal: Sequence[Corners], full_deal: int
) -> tuple[list[SeenCard], list[Corners]]:
    """`layout` is those of `cards` that seem to be in play."""
    trusted = stack([seen.corners for seen in layout if seen.confidence >= _BEYOND_DOUBT])
    if len(trusted) < _FEWEST_TO_GO_BY or np.mean(_lies_like(trusted, trusted, rank=1)) < _TIDY_SHARE:
        return cards, unread

    def fits(corners: Corners) -> bool:
        quad = stack([corners])
        free = not contains(trusted, quad.mean(axis=1), CROWDING).any()
        return free and bool(_lies_like(quad, trusted)[0] or same_place(last_deal, [corners], 0.7).any())

    strays = [seen for seen in cards if seen.confidence < _BEYOND_DOUBT and not fits(seen.corners)]
    if last_deal or is_whole_deal(sum(seen not in strays for seen in layout), full_deal):
        return [seen for seen in cards if seen not in strays], [corners for corners in unread if fits(corners)]
    # Cards are missing, and nothing says where. A stray may be one of them, so it stays, but joins no set.
    return [
        replace(seen, confidence=_STRAY_CONFIDENCE, doubts=(Doubt.NOT_A_CARD,))
        if seen.sure and seen in strays
        else seen
        for seen in cards
    ], unread


def _lies_like(quads: Array, cards: Array, rank: int = 0) -> Array:
    """Whether each quad has the sides of its nearest card (`rank` 0) or its second nearest, in length and direction."""
    nearest = nearest_first(quads, cards)[:, rank]
    ratios = (np.array(axes(quads)) @ (1, 1j)) / (np.array(axes(cards[nearest])) @ (1, 1j))
    return np.minimum(np.abs(ratios - 1), np.abs(ratios + 1)).max(axis=0) < _UNLIKE
