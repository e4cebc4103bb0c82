"""The embedder: the classifier's outputs, with colour, fill and shape read from the nearest of a deck's means."""

import math
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from setsight.game.card import NUMBER
from setsight.teach.fitting import Fit
from setsight.vision.model import (
    CLEAR,
    DIMENSIONS,
    EMBEDDED,
    LAST_LAYER,
    OTHER_GAME,
    OUTPUT_WIDTHS,
    VIEWS,
    WHOLE,
)
from setsight_training.batches import Batch
from setsight_training.likeness import likeness_losses, log_odds
from setsight_training.loss import loss
from setsight_training.network import PaperBias, convolution
from setsight_training.targets import UNKNOWN

_LAYOUT_CHANNELS, _CELLS = 24, 24
_DIRECT = (OUTPUT_WIDTHS["number"], OUTPUT_WIDTHS["whole"], OUTPUT_WIDTHS["corners"], len(VIEWS))


class Described(NamedTuple):
    number: Tensor
    whole: Tensor
    corners: Tensor
    view: Tensor
    embeddings: Tensor
    """Count x EMBEDDED x (DIMENSIONS, the log of the precision, and the level), as `vision.embedding` takes them."""
    features: Tensor


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = convolution(channels, channels, 3, 1)

    def forward(self, features: Tensor) -> Tensor:
        refined: Tensor = self.layer(features)
        return features + refined


class Embedder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.early = nn.Sequential(convolution(3, 20, 3, 2), convolution(20, 48, 3, 2), convolution(48, 64, 3, 2))
        self.paper = PaperBias(64)
        self.late = nn.Sequential(_Residual(64), _Residual(64), convolution(64, 128, 3, 2), _Residual(128))
        self.layout = convolution(128, _LAYOUT_CHANNELS, 1, 1)
        mixer = nn.Linear(2 * 128 + _LAYOUT_CHANNELS * _CELLS, LAST_LAYER, bias=False)
        self.hidden = nn.Sequential(mixer, nn.BatchNorm1d(LAST_LAYER), nn.ReLU(inplace=True))
        self.heads = nn.ModuleList(nn.Linear(LAST_LAYER, width) for width in (*_DIRECT, 2 * EMBEDDED))
        self.points = nn.Linear(LAST_LAYER, EMBEDDED * DIMENSIONS, bias=False)

    def forward(self, crops: Tensor, papers: Tensor) -> Described:
        features = self.late(self.early(crops) + self.paper(papers))
        pooled = [features.mean(dim=(2, 3)), features.amax(dim=(2, 3)), self.layout(features).flatten(1)]
        hidden = self.hidden(torch.cat(pooled, dim=1))
        number, whole, corners, view, scales = (head(hidden) for head in self.heads)
        points = self.points(hidden).reshape(-1, EMBEDDED, DIMENSIONS) / DIMENSIONS**0.5
        embeddings = torch.cat([points, scales.reshape(-1, EMBEDDED, 2)], dim=2)
        return Described(number, whole, corners, view, embeddings, hidden)


class DeckReader(nn.Module):
    """The embedder and a deck, whose tensors `teach` replaces in the file. It works as `Fit.chances` does."""

    means: Tensor
    strangeness: Tensor
    adjustment: Tensor

    def __init__(self, embedder: Embedder, deck: Fit) -> None:
        super().__init__()
        self.embedder = embedder
        for name, numbers in vars(deck).items():
            self.register_buffer(name, torch.tensor(numbers, dtype=torch.float32))

    def forward(self, crops: Tensor, papers: Tensor) -> tuple[Tensor, ...]:
        """The outputs of a model for photos, then the embeddings and the features."""
        seen = self.embedder(crops, papers)
        offsets = seen.embeddings[:, :, None, :DIMENSIONS] - self.means
        scores = log_odds(seen.embeddings, offsets) - self.strangeness[:, None]
        # The log of the odds plus a third: a value that the deck lacks could be named anything.
        larger = scores.clamp(min=-math.log(3))
        floored = larger + ((scores - larger).exp() + (-larger).exp() / 3).log()
        symbols = floored.sum(dim=1).softmax(dim=1).reshape(-1, 3, 3, 3)
        logits = [symbols.sum(dim=others).clamp(min=1e-9).log() for others in ((2, 3), (1, 3), (1, 2))]
        added = (seen.features @ self.adjustment[:-1] + self.adjustment[-1]).reshape(-1, EMBEDDED + 1, 3)
        logits = [some + added[:, at] for at, some in enumerate([seen.number, *logits])]
        ours = scores.amax(dim=2).sigmoid().prod(dim=1)
        views = seen.view.softmax(dim=1)
        foreign = views[:, CLEAR] * seen.whole.softmax(dim=1)[:, WHOLE] * (1 - ours)
        shift = torch.tensor([(view == OTHER_GAME) - (view == CLEAR) for view in range(len(VIEWS))], dtype=views.dtype)
        views = (views + foreign[:, None] * shift).clamp(min=1e-9).log()
        return *logits, seen.whole, seen.corners, views, torch.cat([seen.embeddings.flatten(1), seen.features], dim=1)


def losses(seen: Described, batch: Batch, decks: Tensor) -> Tensor:
    """Of the direct outputs, then of each attribute."""
    unused = torch.zeros_like(seen.number)
    numbers = replace(batch, attributes=functional.pad(batch.attributes[:, : NUMBER + 1], (0, EMBEDDED), value=UNKNOWN))
    direct = loss([seen.number, unused, unused, unused, seen.whole, seen.corners, seen.view], numbers)
    return torch.cat([direct[None], likeness_losses(seen.embeddings, batch.attributes[:, NUMBER + 1 :], decks)])
