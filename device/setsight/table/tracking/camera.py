"""Notices that the camera has moved, or its view has changed. Pictures cannot then be compared pixel by pixel."""

from collections.abc import Iterable

import numpy as np

from setsight.arrays import Array
from setsight.table.board import Board
from setsight.table.motion.thumbnail import Thumbnail
from setsight.vision.focus import sharpness
from setsight.vision.geometry import area, stack
from setsight.vision.reading import SeenCard

# In mean card sides.
_LEAST_MOVE = 0.05
_FEWEST_LANDMARKS = 3
# A deal changes neither the exposure by this factor, nor this share of the table around the cards.
_RELIT, _NEW_VIEW = 3, 0.5
# In grey levels: cards that are this much lighter than the table show through any blur.
_STANDING_OUT = 20
# Against a view in which the cards can be read.
_BLURRED = 0.75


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


def is_new_view(bare: Board, before: Thumbnail, board: Board, now: Thumbnail) -> bool:
    """Whether a table that seemed all but `bare` was only dark, blurred or seen from elsewhere."""
    if camera_shift(bare.cards, board.cards) is not None:
        return True
    change, cloth = now.since(before), ~now.region([*bare.quads, *board.quads])
    if np.abs(np.log(change.gains)).max() > np.log(_RELIT) or (change.mask & cloth).sum() > _NEW_VIEW * cloth.sum():
        return True
    dealt = now.region(board.quads) & ~now.region(bare.quads)
    if not (dealt.any() and cloth.any()):
        return False
    lighter_before, lighter = (view.pixels[dealt].mean() - view.pixels[cloth].mean() for view in (before, now))
    # The dealer's arm or a patch of sunlight is light too, so only a blurred picture can have hidden the cards.
    blurred = sharpness(before.pixels) < _BLURRED * sharpness(now.pixels)
    return bool(blurred and lighter > _STANDING_OUT and 3 * lighter_before > lighter)
