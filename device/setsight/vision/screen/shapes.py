"""Names an app's three shapes from the whole board: a rectangle is one app's diamond and another's squiggle."""

import numpy as np

from setsight.arrays import Array
from setsight.vision.model import FIGURES

# The figures that are named diamond, oval and squiggle, and how common such an app is.
_APPS = {
    ("diamond", "oval", "squiggle"): 1.0,
    ("rectangle", "oval", "triangle"): 0.3,
    ("diamond", "oval", "rectangle"): 0.2,
    ("diamond", "oval", "triangle"): 0.05,
    ("rectangle", "oval", "squiggle"): 0.05,
    ("triangle", "oval", "squiggle"): 0.01,
    ("diamond", "rectangle", "squiggle"): 0.01,
    ("diamond", "rectangle", "triangle"): 0.01,
    ("diamond", "triangle", "squiggle"): 0.01,
    ("rectangle", "triangle", "squiggle"): 0.01,
}
_PLACES = np.array([[FIGURES.index(figure) for figure in app] for app in _APPS])
_PRIOR = np.log(list(_APPS.values()))
# The network's very small probabilities are not reliable enough to multiply.
_LEAST_CHANCE = 1e-3
# How far the rest of the board speaks against a card's having a fourth shape.
_FOURTH_SHAPE = 0.05
_OTHER = FIGURES.index("other")


def name_shapes(figures: Array) -> Array:
    """From the probabilities of FIGURES to those of the three shapes. What a row lacks of 1 is doubt."""
    fit = np.log(figures[:, _PLACES].sum(axis=2) + _LEAST_CHANCE).sum(axis=0)
    named = figures[:, _PLACES[np.argmax(_PRIOR + fit)]]
    known = named.sum(axis=1, keepdims=True)
    if np.count_nonzero(known < 0.1) > 1 or np.count_nonzero(figures[:, _OTHER] > 0.5) > 1:
        # With shapes that are new to the model, one that seems known may be two that look alike.
        return named / 2
    return named / (known + _FOURTH_SHAPE * (1 - known))
