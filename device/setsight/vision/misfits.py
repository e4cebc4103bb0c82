"""A petal or a polka dot can pass for a symbol. The card that it implies seldom has its neighbours' form."""

from dataclasses import replace

import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import CARD_ASPECT, axes, nearest_first
from setsight.vision.looks import Look, corners_of

_NEIGHBOURS = 3
# As logarithms: the stretch that real cards show, and the powers of ten that the odds lose for each unit beyond it.
_USUAL_STRETCH, _STEEPNESS = 0.17, 6
# The corners of a card that is only partly seen are a guess, so their form says less.
_MOST_LOST_IF_WHOLE, _MOST_LOST_IF_PART = 2, 1
# A lone symbol is cut out several times, and the best look at it flatters it.
_LEAST_LOST_IF_LONE = 0.7


def doubt_misfits(looks: list[Look], sure: list[Look]) -> list[Look]:
    """The looks, with lower odds for those that show no edge and are stretched or skewed beside the `sure` cards."""
    trusted = [look for look in sure if look.outlined or look.number > 1]
    suspects = [look for look in looks if not look.outlined and look not in trusted]
    if len(trusted) < _NEIGHBOURS or not suspects:
        return looks
    stretches = _stretch(corners_of(suspects), corners_of(trusted))
    doubted = {look: _doubted(look, stretch) for look, stretch in zip(suspects, stretches.tolist(), strict=True)}
    return [doubted.get(look, look) for look in looks]


def _stretch(quads: Array, cards: Array) -> Array:
    """How far each quad is from being one of its nearest cards, turned. Perspective cancels out."""
    nearest = nearest_first(quads, cards)[:, :_NEIGHBOURS]
    own, theirs = (np.stack(axes(some), axis=-1) / (CARD_ASPECT, 1) for some in (quads, cards))
    scales = np.linalg.svd(np.linalg.pinv(theirs)[nearest] @ own[:, None], compute_uv=False)
    return np.median(np.abs(np.log(scales + 1e-6)).max(axis=2), axis=1)


def _doubted(look: Look, stretch: float) -> Look:
    most = _MOST_LOST_IF_WHOLE if look.whole > 0.5 else _MOST_LOST_IF_PART
    least = _LEAST_LOST_IF_LONE if look.whole > 0.5 and look.number == 1 else 0
    odds_kept = 10 ** -min(max(_STEEPNESS * (stretch - _USUAL_STRETCH), least), most)
    kept = odds_kept / (odds_kept * look.cardlike + 1 - look.cardlike)
    return replace(look, whole=look.whole * kept, cardlike=look.cardlike * kept, confidence=look.confidence * kept)
