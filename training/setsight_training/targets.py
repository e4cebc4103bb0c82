"""What the network should say about a crop, worked out from a scene's truth."""

from collections.abc import Sequence

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import Card
from setsight.sim.scene import DrawnCard
from setsight.vision.geometry import SQUARE, area, axes, contains, from_card, to_card
from setsight.vision.model import OTHER, PART, WHOLE

UNKNOWN = -1
TARGET = np.dtype(
    [
        ("attributes", np.int64, 4),  # UNKNOWN where the crop does not show one
        ("wholeness", np.bool_, 3),  # the acceptable answers: a borderline crop has two
        ("corners", np.float32, (4, 2)),  # NaN where the crop does not tell
        ("figure", np.int64),  # a place in FIGURES, for a drawn app's card
    ]
)


def target_in_scene(quad: Quad, cards: Sequence[DrawnCard]) -> Array:
    """The target for a crop, which is about the topmost card under its centre."""
    centre = from_card(np.zeros(2), quad)
    under = np.flatnonzero(contains(np.array([card.corners for card in cards]).reshape(-1, 4, 2), centre))
    if not len(under):
        return bare_target([OTHER])
    drawn = cards[under[-1]]
    symbols = to_card(drawn.symbols, quad)
    shown = (np.abs(symbols).max(axis=1) < 0.9) & (drawn.visible > 0.3)
    if not 0.2 < area(quad) / area(drawn.corners) < 5:
        return bare_target([OTHER])
    if not shown.any():
        return bare_target([PART, OTHER])
    return target_for_card(drawn.card, to_card(drawn.corners, quad), float(drawn.visible.min()))


def target_for_card(card: Card, corners: Array, least_visible: float = 1.0) -> Array:
    """The target for a crop in which the card has these corners, in the crop's card coordinates."""
    along, across = (axis / 2 for axis in axes(corners))
    if along[0] < 0:
        corners = np.roll(corners, 2, axis=0)
    x, y = np.abs(corners.mean(axis=0))
    along, across = np.abs(along) + 1e-6, np.abs(across) + 1e-6
    # Each as a share of what still counts as a whole card. Half a symbol's pitch, 0.28, would change the count.
    misfit = max(
        x / 0.14,
        y / 0.24,
        along[1] / along[0] / 0.42,
        across[0] / across[1] / 0.42,
        np.log(along[0]) / 0.2,
        -np.log(along[0]) / 0.3,
        abs(np.log(across[1])) / 0.34,
    )
    if misfit < 1 and least_visible > 0.6:
        target = bare_target([WHOLE])
    elif misfit < 1.5 and least_visible > 0.25:
        target = bare_target([WHOLE, PART])
    else:
        target = bare_target([PART])
    if target["wholeness"][WHOLE]:
        target["attributes"] = card.digits
    if along[1] < 1.8 * along[0] and across[0] < across[1] and np.abs(corners - SQUARE).max() < 1.8:
        target["corners"] = corners - SQUARE
    return target


def bare_target(acceptable: list[int]) -> Array:
    target = np.zeros((), TARGET)
    target["attributes"], target["corners"], target["figure"] = UNKNOWN, np.nan, UNKNOWN
    target["wholeness"][acceptable] = True
    return target
