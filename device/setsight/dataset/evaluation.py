"""How many labelled crops a model reads right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from setsight.dataset.folders import LabelledCrop
from setsight.game import ATTRIBUTES, DECK, Card
from setsight.game.words import NAMED, Words, stem
from setsight.vision.classifier import Classifier, card_probabilities
from setsight.vision.medium import medium_of
from setsight.vision.model import CLEAR, WHOLE
from setsight.vision.photo.candidates import views_in_play
from setsight.vision.reading import SURE

_BATCH = 64


@dataclass(frozen=True)
class Classified:
    crop: LabelledCrop
    read: Card
    confidence: float

    @property
    def right(self) -> bool:
        return self.read == self.crop.card

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


@dataclass(frozen=True)
class Evaluation:
    answers: tuple[Classified, ...]

    @property
    def mistakes(self) -> list[Classified]:
        return [answer for answer in self.answers if not answer.right]

    @property
    def right_by_attribute(self) -> dict[str, int]:
        return {
            name: sum(getattr(answer.read, name) == getattr(answer.crop.card, name) for answer in self.answers)
            for name in ATTRIBUTES
        }

    @property
    def per_card(self) -> dict[Card, tuple[int, int]]:
        """How many are right, and of how many, for each card that has crops."""
        crops = Counter(answer.crop.card for answer in self.answers)
        right = Counter(answer.crop.card for answer in self.answers if answer.right)
        return {card: (right[card], crops[card]) for card in DECK if card in crops}

    def confusion(self, attribute: str) -> list[list[int]]:
        """A row for each labelled value and a column for each value read, in the order of ATTRIBUTES."""
        pairs = Counter((getattr(a.crop.card, attribute), getattr(a.read, attribute)) for a in self.answers)
        values = ATTRIBUTES[attribute]
        return [[pairs[labelled, read] for read in values] for labelled in values]

    @property
    def counts(self) -> dict[str, int]:
        return {
            "cards": len(self.answers),
            "right": sum(answer.right for answer in self.answers),
            "sure_wrong": sum(answer.sure for answer in self.mistakes),
            "unsure_right": sum(answer.right and not answer.sure for answer in self.answers),
        }


def evaluate(classifier: Classifier, crops: Sequence[LabelledCrop]) -> Evaluation:
    medium, answers = medium_of(classifier.info.screens), list[Classified]()
    for start in range(0, len(crops), _BATCH):
        batch = crops[start : start + _BATCH]
        predicted = classifier.classify(np.stack([crop.load(medium) for crop in batch]))
        chances = card_probabilities(predicted.attributes)
        confidences = chances.max(axis=1) * predicted.wholeness[:, WHOLE] * views_in_play(predicted)[:, CLEAR]
        answers += map(Classified, batch, [DECK[index] for index in chances.argmax(axis=1)], confidences.tolist())
    return Evaluation(tuple(answers))


def relabel(crops: Sequence[LabelledCrop], dataset: Words, model: Words) -> list[LabelledCrop]:
    """The labels as the model means them: its "heart" may stand for an oval where the dataset's is a diamond."""
    meanings = {name: _meanings(name, getattr(dataset, name), getattr(model, name)) for name in NAMED}
    cards = {card: replace(card, **{name: meanings[name][getattr(card, name)] for name in NAMED}) for card in DECK}
    return [replace(crop, card=cards[crop.card]) for crop in crops]


def _meanings(attribute: str, ours: Sequence[str], theirs: Sequence[str]) -> dict[str, Any]:
    def agreement(order: tuple[int, ...]) -> tuple[int, int]:
        same_words = sum(stem(ours[place]) == stem(theirs[goal]) for place, goal in enumerate(order))
        return same_words, sum(place == goal for place, goal in enumerate(order))

    values = ATTRIBUTES[attribute]
    return {values[place]: values[goal] for place, goal in enumerate(max(permutations(range(3)), key=agreement))}
