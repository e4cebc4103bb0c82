"""A candidate is one crop and what the classifier made of it. One card may have several."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import DECK, Card
from setsight.game.card import NUMBER
from setsight.vision.classifier import Classifier, Predictions, card_probabilities
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.geometry import area, centres, clockwise, contains, from_card, stack
from setsight.vision.model import CLEAR, OTHER, VIEWS, WHOLE
from setsight.vision.photo.thresholds import Filter
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SeenCard


@dataclass(frozen=True, eq=False)
class Candidate:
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
    view: Array = field(default_factory=lambda: np.eye(len(VIEWS))[CLEAR])
    """Probabilities of VIEWS."""

    def __str__(self) -> str:
        return f"{self.card} {self.confidence:.0%}" if self.whole > 0.5 else "part" if self.cardlike > 0.5 else "no"

    @property
    def card(self) -> Card:
        return DECK[int(card_probabilities(self.attributes[None]).argmax())]

    @property
    def number(self) -> int:
        """The likeliest count of symbols."""
        return int(self.attributes[NUMBER].argmax()) + 1

    @property
    def legible(self) -> float:
        """The probability that its name is right. A card that is partly hidden can be legible, but never sure."""
        return self.whole * float(self.attributes.max(axis=1).prod())

    @property
    def nameable(self) -> bool:
        return self.whole > 0.5 and self.legible > Filter.WORTH_NAMING

    @property
    def outlined(self) -> bool:
        """Whether `quad` is the card's own edge, seen all round."""
        return self.edges_seen and self.whole > 0.5

    @property
    def corners(self) -> Quad:
        return self.quad if self.outlined else self.corrected


def known_candidates(pyramid: Pyramid, quads: Array, known: Sequence[SeenCard]) -> list[Candidate]:
    """For cards that were read in an earlier frame, and lie at these quads."""
    candidates = []
    for quad, paper, seen in zip(quads, paper_white(crop_cards(pyramid, quads)), known, strict=True):
        attributes = np.eye(3)[list(seen.card.digits)]
        candidates.append(Candidate(quad, quad, True, paper, attributes, seen.confidence, 1, seen.confidence))
    return candidates


def hidden_candidate(quad: Quad, view: int) -> Candidate:
    """For a place where nothing of a card may show, so that the classifier has nothing to go by."""
    return Candidate(quad, quad, False, np.zeros(3), np.full((4, 3), 1 / 3), 0, 0.5, 0, np.eye(len(VIEWS))[view])


def weigh(predicted: Predictions) -> tuple[Array, Array, Array]:
    """Each crop's wholeness and view as they are likely in play, and the confidence in its likeliest card."""
    # A model of format 1 calls a covered card a part.
    views = np.eye(len(VIEWS))[[CLEAR] * len(predicted.wholeness)] if predicted.views is None else predicted.views
    # Training hides cards far more often than play does, which makes any blob more like a hidden card than it is.
    odds = np.where(np.arange(3) == OTHER, 1, np.interp(views[:, CLEAR, None], (0, 1), (Filter.HIDDEN_IN_PLAY, 1)))
    wholeness = predicted.wholeness * odds / (predicted.wholeness * odds).sum(axis=1, keepdims=True)
    views = views * np.where(np.arange(len(VIEWS)) == CLEAR, 1, Filter.HIDDEN_IF_A_CARD)
    views /= views.sum(axis=1, keepdims=True)
    return wholeness, views, wholeness[:, WHOLE] * views[:, CLEAR] * predicted.attributes.max(axis=2).prod(axis=1)


def classify_candidates(pyramid: Pyramid, quads: Array, outlined: Array, classifier: Classifier) -> list[Candidate]:
    crops = crop_cards(pyramid, quads)
    papers = paper_white(crops)
    predicted = classifier.classify(crops, papers)
    wholeness, views, confidence = weigh(predicted)
    whole, cardlike = wholeness[:, WHOLE], 1 - wholeness[:, OTHER]
    corrected = clockwise(stack([from_card(*pair) for pair in zip(predicted.corners, quads, strict=True)]))
    growth = area(corrected) / area(quads)
    corrected = np.where(((growth > 0.1) & (growth < 10))[:, None, None], corrected, quads)
    chances = (whole.tolist(), cardlike.tolist(), confidence.tolist())
    return list(map(Candidate, quads, corrected, outlined.tolist(), papers, predicted.attributes, *chances, views))


def non_maximum_suppression(candidates: list[Candidate]) -> list[Candidate]:
    """The best candidate at each place, best first."""
    ranked = sorted(candidates, key=lambda one: -(one.whole + 0.1 * one.confidence + 0.05 * one.outlined))
    if len(ranked) < 2:
        return ranked
    kept: list[int] = []
    for index, clashes in enumerate(coincide(ranked, ranked).tolist()):
        if not any(clashes[other] for other in kept):
            kept.append(index)
    return [ranked[index] for index in kept]


def coincide(first: list[Candidate], second: list[Candidate], reach: float = Filter.SAME_CARD) -> Array:
    these, those = corners_of(first), corners_of(second)
    held = contains(these, centres(those), reach)
    return held | (held if first is second else contains(those, centres(these), reach)).T


def corners_of(candidates: list[Candidate]) -> Array:
    return stack([one.corners for one in candidates])
