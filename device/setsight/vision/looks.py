"""A look is one crop and what the classifier made of it. One card may get several."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import ATTRIBUTES
from setsight.vision.classify import Classifier
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.geometry import area, centres, clockwise, from_card, holds, stack
from setsight.vision.model import OTHER, WHOLE
from setsight.vision.pyramid import Pyramid

# Centres this close, in card coordinates, belong to one card. Overlapping cards' symbols are further apart.
_SAME_CARD = 0.72
_NUMBER = list(ATTRIBUTES).index("number")


@dataclass(frozen=True, eq=False)
class Look:
    quad: Quad
    """Where the crop was cut."""
    corrected: Quad
    """Where the classifier puts the card's corners."""
    edges_seen: bool
    """Whether `quad` came from the outline cue."""
    paper: Array
    attributes: Array
    whole: float
    cardlike: float
    """The probability that it is a card or part of one."""
    confidence: float

    @property
    def number(self) -> int:
        """The likeliest count of symbols."""
        return int(self.attributes[_NUMBER].argmax()) + 1

    @property
    def outlined(self) -> bool:
        """Whether `quad` is the card's own edge, seen all round."""
        return self.edges_seen and self.whole > 0.5

    @property
    def corners(self) -> Quad:
        return self.quad if self.outlined else self.corrected


def take_looks(pyramid: Pyramid, quads: Array, outlined: Array, classifier: Classifier) -> list[Look]:
    crops = crop_cards(pyramid, quads)
    judged = classifier.classify(crops)
    whole, cardlike = judged.wholeness[:, WHOLE], 1 - judged.wholeness[:, OTHER]
    confidence = whole * judged.attributes.max(axis=2).prod(axis=1)
    corrected = clockwise(stack([from_card(*pair) for pair in zip(judged.corners, quads, strict=True)]))
    growth = area(corrected) / area(quads)
    corrected = np.where(((growth > 0.1) & (growth < 10))[:, None, None], corrected, quads)
    chances = (whole.tolist(), cardlike.tolist(), confidence.tolist())
    return list(map(Look, quads, corrected, outlined.tolist(), paper_white(crops), judged.attributes, *chances))


def distinct(looks: list[Look]) -> list[Look]:
    """The best look at each place, best first."""
    ranked = sorted(looks, key=lambda look: -(look.whole + 0.1 * look.confidence + 0.05 * look.outlined))
    if len(ranked) < 2:
        return ranked
    kept: list[int] = []
    for index, clashes in enumerate(same_place(ranked, ranked).tolist()):
        if not any(clashes[other] for other in kept):
            kept.append(index)
    return [ranked[index] for index in kept]


def same_place(first: list[Look], second: list[Look], reach: float = _SAME_CARD) -> Array:
    these, those = corners_of(first), corners_of(second)
    held = holds(these, centres(those), reach)
    return held | (held if first is second else holds(those, centres(these), reach)).T


def corners_of(looks: list[Look]) -> Array:
    return stack([look.corners for look in looks])
