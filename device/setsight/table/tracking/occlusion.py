"""Finds a hand that lies still. It makes no motion, yet the cards under it are still in play."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Corners
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.thresholds import Occlusion

_THIN = np.ones((3, 3), np.uint8)
_AROUND = np.ones((2 * Occlusion.AROUND + 1,) * 2, np.uint8)


@dataclass(frozen=True, eq=False)
class Occluder:
    """Something as large as a hand, where there was none. Its mask is the thumbnail's size."""

    mask: Array
    arrived: bool
    """Whether it surely has come. A thing that has left changes the same pixels."""
    reaches_in: bool
    """Whether it runs from the picture's edge to the layout, as an arm does."""


def find_occluders(
    now: Thumbnail, before: Thumbnail, layout: Sequence[Corners], unmoved: Sequence[Corners], laid: Sequence[Corners]
) -> list[Occluder]:
    """`layout` is where the cards in play lay `before`. Of those in view `now`, some are `unmoved` and the rest `laid`.

    Unmoved cards count as table: where cards lie close together, a hand shows on nothing else.
    """
    change = now.since(before)
    if not layout or not 0 < change.mask.mean() <= Occlusion.NEW_SCENE:
        return []
    on_laid = now.region(laid, Occlusion.RIM)
    table = ~(now.region([corners for corners in layout if corners not in unmoved], Occlusion.RIM) | on_laid)
    bare = table & ~now.region(layout, Occlusion.RIM)
    card_area, beside = now.region(layout).sum() / len(layout), now.region(layout, Occlusion.BESIDE)
    present, past = now.pixels + np.float32(4), before.pixels * change.gains + 4
    ratio = present / past
    untinted = ratio.max(axis=2) < Occlusion.SHADE_TINT * ratio.min(axis=2)
    shade = untinted & (np.abs(np.log(ratio[..., 1])) < np.log(Occlusion.SHADE_DEPTH))

    changed = cv2.morphologyEx(change.mask.astype(np.uint8), cv2.MORPH_CLOSE, _THIN) & ~on_laid
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(changed, cv2.MORPH_OPEN, _THIN))
    occluders = []
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > Occlusion.LEAST_IN_ALL * card_area) + 1:
        blob = labels == label
        # A card that was taken changes its own place alone. Whatever hides one changes the table around it too.
        body, least = blob & table & ~shade, Occlusion.LEAST_ON_TABLE * card_area
        if body.sum() >= least:
            # Judged on bare table alone, since a card stands out by itself. What looks like shade may be a sleeve.
            arrived = (body & bare).sum() >= least and _has_arrived(blob & bare, bare, present, past)
            reaches_in = (blob & beside).any() and (blob[[0, -1]].any() or blob[:, [0, -1]].any())
            occluders.append(Occluder(blob, bool(arrived), bool(reaches_in)))
    return occluders


def _has_arrived(blob: Array, table: Array, present: Array, past: Array) -> bool:
    """A thing stands out from the table around it in the picture that it is in, and not in the other."""
    around = cv2.dilate(blob.astype(np.uint8), _AROUND).astype(bool) & table & ~blob
    now, before = (_contrast(picture[blob], picture[around]) if around.any() else 0 for picture in (present, past))
    return now > before


def _contrast(thing: Array, table: Array) -> float:
    """The squared Mahalanobis distance, so that a busy cloth's own changes of colour count for little."""
    difference = thing.mean(axis=0) - table.mean(axis=0)
    covariance = np.cov(table.T, bias=True) + Occlusion.GRAIN**2 * np.eye(3)
    return float(difference @ np.linalg.solve(covariance, difference))
