"""Shows the segmenter's proposals to the classifier, and keeps one look at each card."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array, Quad
from setsight.vision.classify import Classifier
from setsight.vision.crop import crop_cards
from setsight.vision.geometry import area, clockwise, from_card, holds
from setsight.vision.model import OTHER, WHOLE
from setsight.vision.pyramid import Pyramid
from setsight.vision.segment import Proposals

# A look this good is not worth repeating.
_SETTLED = 0.985
_MOST_PASSES = 3
# Centres this close, in card coordinates, belong to one card. Overlapping cards' symbols are further apart.
_SAME_CARD = 0.72


@dataclass(frozen=True, eq=False)
class Look:
    """One crop, and what the classifier made of it."""

    quad: Quad
    outlined: bool
    attributes: Array
    whole: float
    cardlike: float
    """The probability that it is a card or part of one."""
    corners: Quad
    """The card's own corners: its outline if that was seen, or else the classifier's estimate."""
    corrected: Quad

    @property
    def confidence(self) -> float:
        return self.whole * float(self.attributes.max(axis=1).prod())


def survey(pyramid: Pyramid, proposals: Proposals, classifier: Classifier) -> list[Look]:
    """Every look taken. A clear table needs one batched pass; further passes go only where there is doubt.

    Those take the proposals that lay inside larger ones, and doubtful crops cut again where the network points.
    """
    looks: list[Look] = []
    nested = _nested(proposals.quads)
    quads, outlined = proposals.quads[~nested], proposals.outlined[~nested]
    for number in range(_MOST_PASSES):
        fresh = _look(pyramid, quads, outlined, classifier)
        looks += fresh
        again = distinct([look for look in fresh if look.cardlike > 0.3 and look.confidence < _SETTLED])
        quads, outlined = stack([look.corrected for look in again]), np.zeros(len(again), bool)
        if number == 0:
            quads = np.concatenate([quads, proposals.quads[nested]])
            outlined = np.concatenate([outlined, proposals.outlined[nested]])
        settled = stack([look.corners for look in looks if look.confidence >= _SETTLED])
        wanted = ~holds(settled, quads.mean(axis=1), 0.9).any(axis=0)
        quads, outlined = quads[wanted], outlined[wanted]
        if not len(quads):
            break
    return looks


def distinct(looks: list[Look]) -> list[Look]:
    """The best look at each place."""
    ranked = sorted(looks, key=lambda look: -(look.whole + 0.1 * look.confidence + 0.05 * look.outlined))
    clash = same_place(ranked, ranked)
    kept: list[int] = []
    for index in range(len(ranked)):
        if not clash[index, kept].any():
            kept.append(index)
    return [ranked[index] for index in kept]


def same_place(first: list[Look], second: list[Look], reach: float = _SAME_CARD) -> Array:
    these, those = stack([look.corners for look in first]), stack([look.corners for look in second])
    return holds(these, those.mean(axis=1), reach) | holds(those, these.mean(axis=1), reach).T


def stack(quads: list[Quad]) -> Array:
    return np.array(quads, np.float32).reshape(-1, 4, 2)


def _nested(quads: Array) -> Array:
    """Which quads lie in a much larger one, as the inside of a symbol lies in its card."""
    ratio = area(quads)[:, None] / area(quads)
    return (holds(quads, quads.mean(axis=1), 0.8) & (ratio > 3) & (ratio < 80)).any(axis=0)


def _look(pyramid: Pyramid, quads: Array, outlined: Array, classifier: Classifier) -> list[Look]:
    judged = classifier.classify(crop_cards(pyramid, quads))
    looks = []
    for index, quad in enumerate(quads):
        corrected = clockwise(from_card(judged.corners[index], quad))
        if not 0.1 < area(corrected) / area(quad) < 10:
            corrected = quad
        whole, other = judged.wholeness[index, [WHOLE, OTHER]].tolist()
        edges_seen = bool(outlined[index]) and whole > 0.5
        corners = quad if edges_seen else corrected
        looks.append(Look(quad, edges_seen, judged.attributes[index], whole, 1 - other, corners, corrected))
    return looks
