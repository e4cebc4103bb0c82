"""Where cards lie on the table, and where a camera sees them. On the table, a card is 1 long."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Quad
from setsight.sim.deck import CARD_ASPECT
from setsight.sim.noise import Size

_CORNERS = np.array([-1 - 1j / CARD_ASPECT, 1 - 1j / CARD_ASPECT, 1 + 1j / CARD_ASPECT, -1 + 1j / CARD_ASPECT]) / 2

# The gap between cards in rows, and how carelessly they were dealt.
_ROWS = {"grid": (0.16, 0.02), "touching": (0.0, 0.008)}
# The least distance between the centres of strewn cards. Beyond a card's diagonal, 1.19, they cannot touch.
_STREWN = {"scattered": 1.19, "overlapping": 0.8}
ROW_LAYOUTS, LAYOUTS = tuple(_ROWS), (*_ROWS, *_STREWN)


def lay_out(layout: str, count: int, rng: np.random.Generator, aspect: float) -> Array:
    """Corners (count x 4, as complex numbers) that fill an area about `aspect` times as wide as it is high."""
    if layout in _ROWS:
        gap, slack = _ROWS[layout]
        rows = max(1, round(math.sqrt(count * 1.45 / aspect)))
        row, column = np.divmod(np.arange(count), max(1, math.ceil(count / rows)))
        centres = column * (1 + gap) + 1j * row * (1 / CARD_ASPECT + gap)
        centres += slack * (rng.normal(size=count) + 1j * rng.normal(size=count))
        angles = rng.normal(0, 1.6 * slack, count)
    else:
        centres, angles = _strew(count, _STREWN[layout], rng, aspect), rng.uniform(0, np.pi, count)
    return card_corners(centres[:, None], angles[:, None])


def card_corners(centre: Array | complex, angle: Array | float) -> Array:
    return centre + _CORNERS * np.exp(1j * angle)


def on_card(points: Array, quad: Quad) -> Array:
    """The pixels of places on the table, given from the middle of the card that is seen at `quad`."""
    own, places = (np.stack([z.real, z.imag], axis=-1).astype(np.float32) for z in (_CORNERS, points))
    return cv2.perspectiveTransform(places.reshape(1, -1, 2), cv2.getPerspectiveTransform(own, quad))[0]


def _strew(count: int, distance: float, rng: np.random.Generator, aspect: float) -> Array:
    centres = np.zeros(0, complex)
    reach = distance * math.sqrt(count / aspect) * 0.8
    while len(centres) < count:
        centre = reach * complex(aspect * rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5))
        if np.all(np.abs(centres - centre) >= distance):
            centres = np.append(centres, centre)
        else:
            reach *= 1.001
    return centres


def project(corners: Array, size: Size, turn: float, tilt: float, zoom: float) -> Array:
    """Pixels (count x 4 x 2) for a camera tilted from overhead. Angles are degrees; at zoom 1 the cards just fit."""
    if not len(corners):
        return np.zeros((0, 4, 2))
    table = (corners - corners.mean()) * np.exp(1j * math.radians(turn))
    distance = 2.8 * np.abs(table).max()
    depth = distance - table.imag * math.sin(math.radians(tilt))
    seen = np.stack([table.real, table.imag * math.cos(math.radians(tilt))], axis=-1) / depth[..., None]
    low, high = seen.min(axis=(0, 1)), seen.max(axis=(0, 1))
    return (seen - (low + high) / 2) * zoom * (size / (high - low)).min() + np.array(size) / 2
