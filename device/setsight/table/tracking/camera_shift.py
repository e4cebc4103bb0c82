"""Notices that the camera has moved, or its view has changed. Pictures cannot then be compared pixel by pixel."""

from collections.abc import Iterable

import numpy as np

from setsight.arrays import Array
from setsight.table.board import Board
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.thresholds import Occlusion
from setsight.vision.focus import sharpness
from setsight.vision.geometry import area, stack
from setsight.vision.reading import SeenCard


def match_landmarks(before: Iterable[SeenCard], now: Iterable[SeenCard]) -> tuple[Array, Array] | None:
    """The quads, before and now, of the cards that are sure in both. None if they are too few to go by."""
    earlier = {seen.card: seen.corners for seen in before if seen.sure}
    both = [seen for seen in now if seen.sure and seen.card in earlier]
    if len(both) < Occlusion.FEWEST_LANDMARKS:
        return None
    return stack([earlier[seen.card] for seen in both]), stack([seen.corners for seen in both])


def camera_shift(
    before: Iterable[SeenCard], now: Iterable[SeenCard], least: float = Occlusion.LEAST_MOVE
) -> Array | None:
    """How far most cards have moved, in pixels, if they have."""
    if (landmarks := match_landmarks(before, now)) is None:
        return None
    old, new = landmarks
    moves = (new - old).mean(axis=1)
    if np.median(np.linalg.norm(moves, axis=1)) < least * np.sqrt(np.median(area(new))):
        return None
    return np.median(moves, axis=0)


def is_new_view(bare: Board, before: Thumbnail, board: Board, now: Thumbnail) -> bool:
    """Whether a table that seemed all but `bare` was only dark, blurred or seen from elsewhere."""
    if camera_shift(bare.cards, board.cards) is not None:
        return True
    change, cloth = now.since(before), ~now.region([*bare.quads, *board.quads])
    relit = np.abs(np.log(change.gains)).max() > np.log(Occlusion.RELIT)
    if relit or (change.mask & cloth).sum() > Occlusion.NEW_VIEW * cloth.sum():
        return True
    dealt = now.region(board.quads) & ~now.region(bare.quads)
    if not (dealt.any() and cloth.any()):
        return False
    lighter_before, lighter = (view.pixels[dealt].mean() - view.pixels[cloth].mean() for view in (before, now))
    # The dealer's arm or a patch of sunlight is light too, so only a blurred picture can have hidden the cards.
    blurred = sharpness(before.pixels) < Occlusion.BLURRED * sharpness(now.pixels)
    return bool(blurred and lighter > Occlusion.STANDING_OUT and 3 * lighter_before > lighter)
