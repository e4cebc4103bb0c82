"""Arithmetic on the corners of cards.

"Card coordinates" run from -1 to 1, with x along the card's length, the way its symbols are strung.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from setsight.arrays import Array, Quad

CARD_ASPECT = 1.56
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)


def stack(quads: Sequence[ArrayLike]) -> Array:
    """Count x 4 x 2, even for none."""
    return np.array(quads, np.float32).reshape(-1, 4, 2)


def from_card(points: Array, quad: Quad) -> Array:
    """Card coordinates to pixels."""
    return _transform(points, SQUARE, quad)


def to_card(points: Array, quad: Quad) -> Array:
    """Pixels to card coordinates."""
    return _transform(points, quad, SQUARE)


def _transform(points: Array, source: Quad, target: Quad) -> Array:
    warp = cv2.getPerspectiveTransform(np.asarray(source, np.float32), np.asarray(target, np.float32))
    return cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), warp)[0]


def axes(quads: Array) -> tuple[Array, Array]:
    """The vectors from end to end and from side to side, for one quad or many."""
    a, b, c, d = (quads[..., corner, :] for corner in range(4))
    return (b - a + c - d) / 2, (d - a + c - b) / 2


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def area(quads: Array) -> Array:
    return np.abs(cross(*axes(quads)))


def clockwise(quad: Quad) -> Quad:
    """The same card, wound so that its crop is not a mirror image."""
    return quad if cross(*axes(quad)) > 0 else quad[::-1]


def offsets(points: Array, quads: Array) -> Array:
    """Each point in each quad's card coordinates (quads x points x 2), ignoring perspective."""
    along, across = (axis[:, None] for axis in axes(quads))
    relative = points[None] - quads.mean(axis=1)[:, None]
    return 2 * np.stack([cross(relative, across), cross(along, relative)], axis=-1) / cross(along, across)[..., None]


def nearest_first(quads: Array, cards: Array) -> Array:
    """For each quad (rows), the indices of `cards` by the distance between centres."""
    return np.argsort(np.linalg.norm(quads.mean(axis=1)[:, None] - cards.mean(axis=1), axis=2))


def holds(quads: Array, points: Array, reach: float = 1.0) -> Array:
    """Whether each quad (rows), scaled by `reach`, holds each point (columns)."""
    return np.abs(offsets(points, quads)).max(axis=-1) < reach
