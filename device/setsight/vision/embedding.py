"""A network gives a card a point for each of its colour, fill and shape. A value is the mean point of its cards."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from setsight.arrays import Array, Rows
from setsight.vision.model import DIMENSIONS, EMBEDDED, LIKENESS_WIDTH

TAIL = 12
"""The odds of a value fall with this power of the squared distance: slowly enough for glare or a smudge."""
LEVEL_SCALE = 3
NOWHERE = 1000
"""So far from every point that a value which the deck lacks is never chosen."""


@dataclass(frozen=True)
class Embeddings(Rows):
    """Of each card, for one attribute or for each of the three."""

    points: Array
    precisions: Array
    """Low for a card that is blurred or badly lit."""
    levels: Array
    """The log odds of a value whose mean is the card's own point."""

    @classmethod
    def of(cls, output: Array) -> Self:
        rows = output[:, :LIKENESS_WIDTH].reshape(-1, EMBEDDED, DIMENSIONS + 2).astype(float)
        return cls(rows[..., :DIMENSIONS], np.exp(rows[..., DIMENSIONS]), LEVEL_SCALE * rows[..., DIMENSIONS + 1])

    def attribute(self, index: int) -> Self:
        return type(self)(*(column[:, index] for column in vars(self).values()))

    def means(self, shares: Array) -> Array:
        """Of each value of one attribute, from each card's share in it."""
        weights = shares.T * self.precisions
        totals = weights.sum(axis=1, keepdims=True)
        return np.where(totals > 0, weights @ self.points / np.maximum(totals, 1e-12), NOWHERE)

    def log_odds(self, means: Array) -> Array:
        """That each card has the value of each mean, as the network learned them from many decks."""
        points = np.moveaxis(self.points, 0, -2)
        lengths = (points**2).sum(axis=-1)[..., None] + (means**2).sum(axis=-1)[..., None, :]
        distances = np.moveaxis(lengths - 2 * points @ means.swapaxes(-1, -2), -2, 0)
        return np.asarray(self.levels[..., None] - TAIL * np.log1p(self.precisions[..., None] * distances))
