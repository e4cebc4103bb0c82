"""Tells a pale ink from a tint of a stronger one, which a card by itself cannot show."""

from collections.abc import Sequence

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES
from setsight.vision.screen.face import Face

SOLID, _STRIPED = (ATTRIBUTES["fill"].index(fill) for fill in ("solid", "striped"))
_EVEN, _UNEVEN = 0.7, 0.5
# Against the boldest card of the same colour and paper.
_TINT, _FULL = 0.7, 0.85
_ODDS = 200


def name_fills(faces: Sequence[Face], chances: Array, colors: Array) -> Array:
    """The network's probabilities for each card's fill, weighed against the other cards of its colour."""
    strengths = np.array([np.abs(face.strongest).max() for face in faces])
    evenness, papers = np.array([face.evenness for face in faces]), np.array([face.paper for face in faces])
    alike = (colors[:, None] == colors) & (np.abs(papers[:, None] - papers).max(axis=2) < 10)
    ratios = strengths / (alike * strengths).max(axis=1)
    flat = (evenness > _EVEN) & (chances[:, [SOLID, _STRIPED]].sum(axis=1) > 0.9)
    # An app whose stripes or outlines show has no tint that could be taken for solid.
    outlined = np.count_nonzero((evenness < _UNEVEN) & (chances[:, _STRIPED] > 0.99)) > 1
    tints = flat & (ratios < _TINT)
    weighed = np.maximum(chances, 1e-4)
    weighed[tints, _STRIPED] *= _ODDS
    weighed[flat & (ratios > _FULL) & (outlined | (alike & tints).any(axis=1)), SOLID] *= _ODDS**0.5
    return weighed / weighed.sum(axis=1, keepdims=True)
