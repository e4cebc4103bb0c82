"""What goes into and comes out of a model's board network, which sees all of a board's cards at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array
from setsight.vision.screen.face import Face

MEASURES = 16
# Two cards whose embeddings have this squared distance are as likely to share a value as not.
EVEN_ODDS = 9.0


@dataclass(frozen=True, eq=False)
class Comparison:
    votes: Array
    """Log-probabilities of each card's values: cards x 4 attributes x 3."""
    embeddings: Array
    """Cards x 4 attributes x width. Cards that share a value lie close together."""


def measures(faces: Sequence[Face]) -> Array:
    """The exact colours that redrawing takes out of a crop, scaled to about 1: cards x MEASURES."""
    papers, inks, strongest = (np.array([getattr(f, name) for f in faces]) for name in ("paper", "ink", "strongest"))
    length, chroma = (np.linalg.norm(part, axis=1, keepdims=True) for part in (inks, inks[:, 1:]))
    colors = np.hstack([papers - 128, papers + strongest - 128, strongest]) / np.tile((64, 32, 32), 3)
    evenness = np.array([[face.evenness] for face in faces])
    directions = np.hstack([inks / (length + 1e-3), inks[:, 1:] / (chroma + 0.05 * length + 1e-3)])
    return np.hstack([colors, 2 * directions, np.log1p(length) - 4, 2 * evenness - 1]).astype(np.float32)


def log_odds_alike(first: Array, second: Array) -> Array:
    """That each of `first` (rows) has the same value as each of `second`, from embeddings of one attribute."""
    return EVEN_ODDS - ((first[:, None] - second) ** 2).sum(axis=2)
