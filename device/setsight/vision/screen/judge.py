"""Shows faces to a model of screens, and to the embedder too unless that model was taught one app."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array
from setsight.game.card import NUMBER
from setsight.vision.classifier import Classifier, embedder, softmax
from setsight.vision.model import FIGURE_OUTPUT, LIKENESS_OUTPUT, LIKENESS_WIDTH, SHIPPED_FOR_SCREENS, WHOLE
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
        self._classifier, self._others = classifier, list[Classifier]()
        if FIGURE_OUTPUT in classifier.outputs:  # An earlier model for apps in general, which tells no likeness.
            self._others.append(Classifier(SHIPPED_FOR_SCREENS))
        if self._others or LIKENESS_OUTPUT in classifier.outputs:
            self._others.append(embedder(screens=True))

    @property
    def groups(self) -> bool:
        """Whether the model is for apps in general, so that its names for colours, fills and shapes are only votes."""
        return bool(self._others)

    def judge(self, faces: list[Face]) -> list[Judgement]:
        crops, papers = np.array([face.crop for face in faces]), np.array([face.paper_input for face in faces])
        networks = (self._classifier, *self._others)
        own, *_ = said = [net.classify(crops, papers if LIKENESS_OUTPUT in net.outputs else None) for net in networks]
        # Two networks seldom make the same mistake.
        own.attributes[:, NUMBER] = softmax(np.mean([np.log(one.attributes[:, NUMBER] + 1e-12) for one in said], 0))
        rows = [one.embeddings[:, :LIKENESS_WIDTH] for one in said if self.groups and one.embeddings is not None]
        likeness = np.reshape(rows, (-1, len(faces), LIKENESS_WIDTH)).swapaxes(0, 1)
        wholes = [0 if face.blank else whole for face, whole in zip(faces, own.wholeness[:, WHOLE], strict=True)]
        return list(map(Judgement, own.attributes, map(float, wholes), likeness))
