"""How many labelled crops a model reads right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from setsight.dataset.folders import LabelledCrop
from setsight.game import ATTRIBUTES, DECK, Card
from setsight.vision.classify import Classifier, card_probabilities
from setsight.vision.model import WHOLE
from setsight.vision.reading import SURE

_BATCH = 64


@dataclass(frozen=True)
class Answer:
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
    answers: tuple[Answer, ...]

    @property
    def mistakes(self) -> list[Answer]:
        return [answer for answer in self.answers if not answer.right]

    @property
    def right_by_attribute(self) -> dict[str, int]:
        return {
            name: sum(getattr(answer.read, name) == getattr(answer.crop.card, name) for answer in self.answers)
            for name in ATTRIBUTES
        }

    @property
    def counts(self) -> dict[str, int]:
        return {
            "cards": len(self.answers),
            "right": sum(answer.right for answer in self.answers),
            "sure_wrong": sum(answer.sure for answer in self.mistakes),
            "unsure_right": sum(answer.right and not answer.sure for answer in self.answers),
        }


def evaluate(classifier: Classifier, crops: Sequence[LabelledCrop]) -> Evaluation:
    answers: list[Answer] = []
    for start in range(0, len(crops), _BATCH):
        batch = crops[start : start + _BATCH]
        judged = classifier.classify(np.stack([crop.load(classifier.info.screens) for crop in batch]))
        chances = card_probabilities(judged.attributes)
        confidences = chances.max(axis=1) * judged.wholeness[:, WHOLE]
        answers += map(Answer, batch, [DECK[index] for index in chances.argmax(axis=1)], confidences.tolist())
    return Evaluation(tuple(answers))
