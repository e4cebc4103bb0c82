"""Shows faces to a model of screens, and to the embedder too unless that model was taught one app."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array
from setsight.game.card import NUMBER
from setsight.vision.classifier import Classifier, embedder
from setsight.vision.model import FIGURE_OUTPUT, LIKENESS_OUTPUT, LIKENESS_WIDTH, WHOLE
from setsight.vision.screen.face import Face


@dataclass(frozen=True, eq=False)
class Judgement:
    attributes: Array
    """Probabilities: 4 attributes x 3 values."""
    whole: float
    """The chance that it is one whole card."""
    likeness: Array
    """A row from each network that tells which cards are alike. A model that was taught the app needs none."""


class Judge:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier, self._told_tints = classifier, LIKENESS_OUTPUT in classifier.outputs
        self.groups = self._told_tints or FIGURE_OUTPUT in classifier.outputs
        """Whether the model is for apps in general, so that its names for colours, fills and shapes are only votes."""

    def judge(self, faces: list[Face]) -> list[Judgement]:
        crops, papers = np.array([face.crop for face in faces]), np.array([face.paper_input for face in faces])
        own = self._classifier.classify(crops, papers if self._told_tints else None)
        attributes, likeness = own.attributes, np.zeros((len(faces), 0, LIKENESS_WIDTH))
        if self.groups:
            # The two networks seldom make the same mistake.
            second = embedder(screens=True).classify(crops)
            attributes[:, NUMBER] = _pooled(attributes[:, NUMBER], second.attributes[:, NUMBER])
            rows = [said.embeddings[:, :LIKENESS_WIDTH] for said in (own, second) if said.embeddings is not None]
            likeness = np.stack(rows, axis=1)
        wholes = [
            0 if face.blank else whole for face, whole in zip(faces, own.wholeness[:, WHOLE].tolist(), strict=True)
        ]
        return list(map(Judgement, attributes, wholes, likeness))


def _pooled(first: Array, second: Array) -> Array:
    odds = np.sqrt(first * second) + 1e-12
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
