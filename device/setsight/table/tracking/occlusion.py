"""Notices a hand that lies still. It makes no motion, yet the cards under it are still in play."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Corners
from setsight.table.motion.thumbnail import Thumbnail

# In mean card sides: a card's own shadow, and as far out as a card newly dealt beside the layout.
_RIM, _BESIDE = 0.12, 0.6
# In card areas: a hand, and as much of it as lies on bare table when the cards are close together.
_LEAST_IN_ALL, _LEAST_ON_TABLE = 0.3, 0.08
# With this much changed, the camera has moved or the lamps have.
_NEW_SCENE = 0.6
# Shade scales all three channels about alike, and only so far.
_SHADE_TINT, _SHADE_DEPTH = 1.15, 2.2
_THIN = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Intrusion:
    """Something has come to lie on the layout, or reaches it from beyond the picture."""

    covers_a_card: bool


def find_intrusion(
    now: Thumbnail,
    before: Thumbnail,
    stayed: Sequence[Corners],
    vanished: Sequence[Corners],
    seen: Sequence[Corners],
    wary: bool = False,
) -> Intrusion | None:
    """`stayed` and `vanished` are the layout's cards as they lay `before`; `seen` is every card in view `now`.

    On a busy cloth, a thing that has come can look like one that has left. `wary` counts both.
    """
    change = now.since(before)
    if not (stayed or vanished) or change.mask.mean() > _NEW_SCENE:
        return None
    layout = [*stayed, *vanished]
    on_seen = now.region(seen, _RIM)
    table = ~(now.region(layout, _RIM) | on_seen)
    gaps, beside = now.region(vanished), now.region(layout, _BESIDE)
    card_area = now.region(layout).sum() / len(layout)
    present, past = now.pixels + np.float32(4), before.pixels * change.gains + 4
    ratio = present / past
    shade = (ratio.max(axis=2) < _SHADE_TINT * ratio.min(axis=2)) & (
        np.abs(np.log(ratio[..., 1])) < np.log(_SHADE_DEPTH)
    )

    changed = cv2.morphologyEx(change.mask.astype(np.uint8), cv2.MORPH_CLOSE, _THIN) & ~on_seen
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(changed, cv2.MORPH_OPEN, _THIN))
    found = None
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > _LEAST_IN_ALL * card_area) + 1:
        blob = labels == label
        # A card that was taken changes its own place alone. Whatever hides one changes the table around it too.
        body = blob & table & ~shade
        if body.sum() < _LEAST_ON_TABLE * card_area or not (wary or _has_arrived(body, table, present, past)):
            continue
        if (blob & gaps).any():
            return Intrusion(covers_a_card=True)
        if (blob & beside).any() and (blob[[0, -1]].any() or blob[:, [0, -1]].any()):
            found = Intrusion(covers_a_card=False)
    return found


def _has_arrived(body: Array, table: Array, present: Array, past: Array) -> bool:
    """A thing has an edge in the picture that it is in. Where it has left, the table runs on across its outline."""
    rim = cv2.morphologyEx(body.astype(np.uint8), cv2.MORPH_GRADIENT, _THIN).astype(bool) & table
    # Blurred, so that a carpet's pile does not outweigh the edge.
    blurred = (cv2.blur(picture.astype(np.float32), _THIN.shape) for picture in (present, past))
    now, before = (cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _THIN)[rim].sum() for picture in blurred)
    return bool(now > before)
