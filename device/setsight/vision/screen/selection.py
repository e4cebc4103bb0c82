"""Tells which cards an app has highlighted: by a rim, paper, shadow or height that is unlike most others'."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import sample
from setsight.vision.screen.boxes import OUTWARD, placed, sizes
from setsight.vision.screen.thresholds import Selection

# Into the card, as shares of its shorter side; negative is outside.
_DEPTHS = np.linspace(-0.08, 0.1, 19)
_ALONG_A_SIDE = np.linspace(-0.6, 0.6, 7)


def find_selected(picture: Pixels, boxes: Array, papers: Array, inks: Array | None = None) -> Array:
    """`papers` and `inks` are those of the cards' faces."""
    colors = _rims(picture, boxes)
    # Every colour lies between a black border and white paper, so how coloured it is counts too.
    rims = np.concatenate([colors, (colors - np.roll(colors, 1, axis=3)) // 2], axis=3)
    slack = 1 + round(Selection.MISPLACEMENT / (sizes(boxes).min() * (_DEPTHS[1] - _DEPTHS[0])))
    nearby = np.clip(np.arange(len(_DEPTHS)) + np.arange(-slack, slack + 1)[:, None], 0, len(_DEPTHS) - 1)
    shifted = rims[:, :, nearby]
    beyond = np.maximum(rims[:, None] - shifted.max(axis=2), shifted.min(axis=2) - rims[:, None])
    sides = beyond.reshape(len(boxes), len(boxes), len(OUTWARD), -1).max(axis=3) > Selection.OTHER_RIM
    if inks is not None:
        own = _in_own_ink(colors, papers, inks)
        sides[own[:, None] & own] = False
    unlike = sides.all(axis=2) | (np.abs(papers[:, None] - papers).max(axis=2) > Selection.OTHER_PAPER)
    if len(boxes) > 2 * Selection.MOST_SELECTED:
        most = max(Selection.MOST_SELECTED, len(boxes) // 3)
        # A frame shows on every side, and a shadow on the right and below.
        shaded = sides[..., 2:].all(axis=2)
        framed, shadowed = ((~pairs).sum(axis=1) <= most for pairs in (unlike, shaded | shaded.T))
        return next((marked for marked in (framed, _lifted(boxes)) if marked.any()), shadowed)
    # Among so few the selected may be the most, but a highlight has more colour than a plain card.
    colorfulness = np.ptp(colors, axis=3).mean(axis=2).min(axis=1)
    return unlike[:, colorfulness.argmin()]


def _lifted(boxes: Array) -> Array:
    """Which cards lie a little above their row, on a board whose other cards are exactly in line."""
    bottoms, height = boxes[:, 3], sizes(boxes[0])[1]
    drops = bottoms - bottoms[:, None]
    rise = np.where(np.abs(drops) < height / 2, drops, 0).max(axis=1) / height
    lifted = (rise > Selection.LIFT[0]) & (rise < Selection.LIFT[1]) & (rise * height > 3 * Selection.MISPLACEMENT)
    in_line = rise[~lifted].max(initial=0) < rise[lifted].min(initial=1) / 2
    return np.asarray(lifted & in_line & (lifted.sum() <= Selection.MOST_SELECTED))


def _in_own_ink(rims: Array, papers: Array, inks: Array) -> Array:
    """Which cards have a border of their symbols' hue on every side."""
    colors = cv2.cvtColor(rims.reshape(len(rims), -1, 3).astype(np.uint8), cv2.COLOR_BGR2YCrCb).reshape(rims.shape)
    tints = (colors[..., 1:] - papers[:, None, None, 1:]) @ (1, 1j)
    along = (tints * np.exp(-1j * np.angle(inks[:, 1:] @ (1, 1j)))[:, None, None]).real
    return np.asarray(
        (along > np.maximum(Selection.SAME_HUE * np.abs(tints), Selection.COLORED_RIM)).any(axis=2).all(axis=1)
    )


def _rims(picture: Pixels, boxes: Array) -> Array:
    """The usual colour at each depth on each side: cards x sides x depths x 3."""
    size, outward = sizes(boxes[0]), OUTWARD[:, None, None]
    along, inward = outward[..., ::-1] * _ALONG_A_SIDE[:, None], outward * _DEPTHS[:, None, None] * size.min()
    offsets = size / 2 * (outward + along) - inward
    colors = sample(picture, placed(offsets.reshape(-1, 2), boxes).reshape(-1, *offsets.shape))
    return np.sort(colors, axis=3)[:, :, :, len(_ALONG_A_SIDE) // 2].astype(np.int16)
