"""The network for apps in general: the classifier, and a small transformer that compares a board's cards."""

import torch
from torch import Tensor, nn

from setsight.game import ATTRIBUTES
from setsight.vision.medium import SCREENS
from setsight.vision.model import FEATURES
from setsight.vision.screen.comparison import MEASURES
from setsight_training.network import Network

_WIDTH, _HEADS, _LAYERS, _EMBEDDING = 96, 4, 3, 12
_RELATIONS, _VALUES = 64, 3


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.merge = nn.Linear(_WIDTH, _WIDTH)
        self.mix = nn.Sequential(nn.LayerNorm(_WIDTH), _perceptron(_WIDTH, 2 * _WIDTH, _WIDTH))

    def forward(self, cards: Tensor, shown: Tensor | None) -> Tensor:
        queries, keys, values = self.attend(cards).unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        scores = queries @ keys.mT / (_WIDTH / _HEADS) ** 0.5
        if shown is not None:
            scores = scores.masked_fill(~shown[:, None, None], -torch.inf)
        cards = cards + self.merge((scores.softmax(dim=3) @ values).transpose(1, 2).flatten(2))
        mixed: Tensor = cards + self.mix(cards)
        return mixed


class _Contrasts(nn.Module):
    """Sets each card's measures against every other's, to find such things as a stronger ink of the same hue."""

    def __init__(self) -> None:
        super().__init__()
        self.relate = _perceptron(3 * MEASURES, _RELATIONS, _RELATIONS)
        self.merge = nn.Linear(2 * _RELATIONS, _WIDTH)
        for weights in self.merge.parameters():
            nn.init.zeros_(weights)

    def forward(self, measures: Tensor, shown: Tensor | None) -> Tensor:
        gaps = measures[:, None] - measures[:, :, None]
        pairs = torch.cat([3 * gaps, 3 * gaps.abs(), gaps + measures[:, :, None]], dim=3)
        relations = self.relate(pairs).relu()
        if shown is None:
            mean = relations.mean(dim=2)
        else:
            relations = relations * shown[:, None, :, None]
            mean = relations.sum(dim=2) / shown.sum(dim=1)[:, None, None]
        merged: Tensor = self.merge(torch.cat([relations.amax(dim=2), mean], dim=2))
        return merged


class BoardNetwork(nn.Module):
    """It is told no places, so the order of the cards makes no difference."""

    def __init__(self) -> None:
        super().__init__()
        self.from_features, self.from_measures = nn.Linear(FEATURES, _WIDTH), _perceptron(MEASURES, _WIDTH, _WIDTH)
        self.contrasts = _Contrasts()
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.head = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(ATTRIBUTES) * (_VALUES + _EMBEDDING)))

    def forward(self, features: Tensor, measures: Tensor, shown: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """From boards x cards x width, to the votes and the embeddings of a Comparison. Only `shown` cards are seen."""
        cards = self.from_features(features) + self.from_measures(measures) + self.contrasts(measures, shown)
        for layer in self.layers:
            cards = layer(cards, shown)
        answers = self.head(cards).unflatten(2, (len(ATTRIBUTES), -1))
        return answers[..., :_VALUES].log_softmax(dim=3), answers[..., _VALUES:]


class AppNetwork(Network):
    """Called, it is the classifier alone."""

    def __init__(self) -> None:
        super().__init__(SCREENS, figures=True)
        self.board = BoardNetwork()
