"""Fits a deck to its labelled cards, and makes a model of it: the embedder, with that deck's numbers in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from setsight.arrays import Array
from setsight.game.card import ATTRIBUTES, NUMBER, Card
from setsight.vision.classifier import Predictions
from setsight.vision.embedding import NOWHERE, Embeddings
from setsight.vision.model import EMBEDDED, LAST_LAYER, METADATA_KEY, SHIPPED_EMBEDDER, ModelInfo

SYMBOLS = np.array(list(product(range(3), repeat=EMBEDDED)))
"""Each colour, fill and shape, in the order of DECK."""
# Variances, against that of one card: of a value's mean, of another attribute's pull on it, and of the two together.
_VALUE, _PULL, _JOINT_PULL = 100, 0.1, 0.15
# The log odds of the likeliest value at which a card is as likely to have none of the deck's.
_STRANGENESS = -5
# The penalty on the adjustment's weights, against the loss of one card.
_PENALTY, _STEPS = 0.001, 80


@dataclass(frozen=True)
class Fit:
    """The names are those of the embedder's own tensors."""

    means: Array
    """Attributes x SYMBOLS x dimensions."""
    strangeness: Array
    adjustment: Array
    """From the embedder's last layer and a constant to what is added to the logits of the four attributes."""

    def chances(self, cards: Embeddings) -> Array:
        """Of each of SYMBOLS, as the model gives them before the adjustment."""
        odds = (np.exp(cards.log_odds(self.means) - self.strangeness[:, None]) + 1 / 3).prod(axis=1)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit_means(cards: Embeddings, symbols: Array, shares: Array | float = 1) -> Fit:
    """`symbols` has each row's place in SYMBOLS. Rows that show the same card have `shares` of one between them.

    A narrow shape looks more striped than a wide one, and thin lines look paler than a solid. So each symbol has means
    of its own, by Gaussian process regression, which leans on the symbols that share a value with it.
    """
    same = (SYMBOLS[:, None] == SYMBOLS).transpose(2, 0, 1)
    others = same.sum(axis=0) - same
    kernels = _VALUE * same + (_PULL + _JOINT_PULL * same) * others
    weights = np.eye(len(SYMBOLS))[symbols] * (shares * (cards.precisions / cards.precisions.mean(axis=0)).T)[..., None]
    sums = kernels @ weights.transpose(0, 2, 1) @ cards.points.transpose(1, 0, 2)
    means = np.linalg.solve(kernels * weights.sum(axis=1)[:, None] + np.eye(len(SYMBOLS)), sums)
    means[~same[:, :, symbols].any(axis=2)] = NOWHERE
    return Fit(means, np.full(EMBEDDED, _STRANGENESS), np.zeros((LAST_LAYER + 1, len(ATTRIBUTES) * 3)))


def fit_deck(crops: Sequence[Predictions], cards: Sequence[Card]) -> Fit:
    """From the embedder's answers for several views of each crop."""
    outputs = np.vstack([np.asarray(views.embeddings) for views in crops])
    shown = [card for card, views in zip(cards, crops, strict=True) for _ in views.attributes]
    indices, truths = np.array([card.index for card in shown]), np.eye(3)[[card.digits for card in shown]]
    shares, embeddings = 1 / np.bincount(indices)[indices], Embeddings.of(outputs)
    fit = fit_means(embeddings, indices % len(SYMBOLS), shares)
    chances = np.vstack([views.attributes for views in crops])
    chances[:, NUMBER + 1 :] = np.einsum("cs,sav->cav", fit.chances(embeddings), np.eye(3)[SYMBOLS])
    return replace(fit, adjustment=_adjustment(outputs[:, -LAST_LAYER:], np.log(chances + 1e-9), truths, shares))


def _adjustment(features: Array, logits: Array, truths: Array, shares: Array) -> Array:
    """A logistic regression on what the means get wrong. It finds the detail that parts two values which look alike."""
    middle = features.mean(axis=0)
    scale = np.sqrt(features.var(axis=0).sum()) + 1e-6
    inputs, shares = (features - middle) / scale, shares[:, None]
    # Half of this product bounds the loss's curvature, so that no step overshoots.
    step = np.linalg.inv(inputs.T @ (shares * inputs) / 2 + _PENALTY * np.eye(len(middle)))
    weights = ahead = np.zeros((len(middle), truths[0].size))
    for done in range(_STEPS):
        odds = np.exp(logits + (inputs @ ahead).reshape(truths.shape))
        errors = (odds / odds.sum(axis=2, keepdims=True) - truths).reshape(len(inputs), -1)
        weights, before = ahead - step @ (inputs.T @ (shares * errors) + _PENALTY * ahead), weights
        ahead = weights + done / (done + 3) * (weights - before)
    return np.vstack([weights, -middle @ weights]) / scale


def model_file(fit: Fit, info: ModelInfo) -> bytes:
    import onnx

    model = onnx.load(SHIPPED_EMBEDDER)
    for tensor in model.graph.initializer:
        if tensor.name in vars(fit):
            tensor.CopyFrom(onnx.numpy_helper.from_array(vars(fit)[tensor.name].astype(np.float32), tensor.name))
    onnx.helper.set_model_props(model, {METADATA_KEY: info.to_json()})
    return model.SerializeToString()
