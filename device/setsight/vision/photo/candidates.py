"""Has the classifier look at each place that the locator named, and once more where it is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from setsight.arrays import Array, Rows
from setsight.vision.classifier import Classifier, Predictions
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.geometry import SQUARE, area, clockwise, from_offsets
from setsight.vision.model import CLEAR, COVERED, OTHER, OTHER_GAME, VIEWS, WHOLE
from setsight.vision.photo.outline import trace_outlines
from setsight.vision.photo.thresholds import Filter, Outline
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SeenCard
from setsight.vision.stages import note_stage

_ALL_CLEAR = np.eye(len(VIEWS))[CLEAR]
_HALF_TURN = [2, 3, 0, 1]


@dataclass(frozen=True)
class Candidates(Rows):
    """What the classifier made of some places, with a row for each."""

    quads: Array
    papers: Array
    attributes: Array
    whole: Array
    cardlike: Array
    """The probability that it is a card or part of one."""
    views: Array
    """Probabilities of VIEWS."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def legible(self) -> Array:
        """The probability that its name is right. A card that is partly hidden can be legible, but never sure."""
        return self.whole * self.attributes.max(axis=2).prod(axis=1)


def known_candidates(pyramid: Pyramid, quads: Array, known: Sequence[SeenCard]) -> Candidates:
    """For cards that were read in an earlier frame, and lie at these quads."""
    attributes, whole = np.eye(3)[[seen.card.digits for seen in known]], np.array([seen.confidence for seen in known])
    views = np.tile(_ALL_CLEAR, (len(known), 1))
    return Candidates(quads, paper_white(crop_cards(pyramid, quads)), attributes, whole, np.ones(len(known)), views)


def hidden_candidates(pyramid: Pyramid, quads: Array, classifier: Classifier) -> Candidates:
    """For cards that cannot be named. The classifier can still say what hides them."""
    found = _classified(pyramid, quads, classifier)
    found.views[:, COVERED] += found.views[:, OTHER_GAME]
    found.views[:, OTHER_GAME] = 0
    return replace(found, quads=quads, whole=np.zeros(len(quads)))


def classify_places(pyramid: Pyramid, places: Array, classifier: Classifier) -> Candidates:
    """A card's quad is its traced outline if that shows all round, and else where the classifier puts its corners."""
    quads, traced = trace_outlines(pyramid, places)
    note_stage("outlines", pyramid.picture, quads, np.where(traced, "all round", "in part").tolist())
    first = _classified(pyramid, quads, classifier)
    doubtful = (first.legible * first.views[:, CLEAR] < Filter.CONFIRMED) & (first.cardlike > 0.1)
    found = with_second_look(pyramid, first, np.flatnonzero(doubtful), classifier)
    stays = (traced & (area(quads) < Outline.LARGEST * area(found.quads))) | (found.cardlike < 0.5)
    return replace(found, quads=np.where(stays[:, None, None], quads, found.quads))


def with_second_look(pyramid: Pyramid, first: Candidates, doubtful: Array, classifier: Classifier) -> Candidates:
    """Crops these rows again at their corners. The answers are averaged, so that disagreement shows as doubt."""
    if not len(doubtful):
        return first
    # Half a turn makes it a second opinion, even where the corners have not moved.
    second = _classified(pyramid, first.quads[doubtful][:, _HALF_TURN], classifier)
    second = replace(second, quads=second.quads[:, _HALF_TURN])
    share = second.whole**4 / (first.whole[doubtful] ** 4 + second.whole**4 + 1e-8)  # The better fit counts far more.
    columns = [column.copy() for column in vars(first).values()]
    for column, again in zip(columns, vars(second).values(), strict=True):
        column[doubtful] += (share * (again - column[doubtful]).T).T
    return Candidates(*columns)


def _classified(pyramid: Pyramid, quads: Array, classifier: Classifier) -> Candidates:
    crops = crop_cards(pyramid, quads)
    papers = paper_white(crops)
    predicted = classifier.classify(crops, papers)
    corrected = quads + from_offsets(predicted.corners, quads) - from_offsets(SQUARE, quads)
    plausible = np.abs(np.log(area(corrected) / area(quads) + 1e-6)) < 1
    corrected = np.where(plausible[:, None, None], clockwise(corrected), quads)
    whole, cardlike = predicted.wholeness[:, WHOLE], 1 - predicted.wholeness[:, OTHER]
    return Candidates(corrected, papers, predicted.attributes, whole, cardlike, views_in_play(predicted))


def views_in_play(predicted: Predictions) -> Array:
    """Training hides cards far more often than play does."""
    if predicted.views is None:  # A model of format 1 calls a covered card a part.
        return np.tile(_ALL_CLEAR, (len(predicted.wholeness), 1))
    odds = predicted.views * np.maximum(_ALL_CLEAR, Filter.HIDDEN_IN_PLAY)
    return odds / odds.sum(axis=1, keepdims=True)
