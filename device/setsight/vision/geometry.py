"""Arithmetic on the corners of cards.

"Card coordinates" run from -1 to 1, with x along the card's length, the way its symbols are strung.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from setsight.arrays import Array, Corners, Pixels, Quad

CARD_ASPECT = 1.56
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
# Weights of the four corners. One product gives all three, where numpy's cost is per call and not per card.
_CENTRE_AND_AXES = np.vstack([np.full(4, 0.25, np.float32), SQUARE.T / 2])
_CENTRE_AND_AXES_SWAPPED = _CENTRE_AND_AXES[[0, 2, 1]]
_COFACTOR_SIGNS = np.array([(2, -2), (-2, 2)], np.float32)
_SAME_PLACE = 0.45


def stack(quads: Sequence[ArrayLike]) -> Array:
    """Count x 4 x 2, even for none."""
    return np.array(quads, np.float32).reshape(-1, 4, 2)


def as_corners(quad: Quad) -> Corners:
    return tuple(map(tuple, quad.tolist()))


def from_card(points: Array, quad: Quad) -> Array:
    """Card coordinates to pixels."""
    return _transform(points, SQUARE, quad)


def to_card(points: Array, quad: Quad) -> Array:
    """Pixels to card coordinates."""
    return _transform(points, quad, SQUARE)


def _transform(points: Array, source: Quad, target: Quad) -> Array:
    warp = cv2.getPerspectiveTransform(np.asarray(source, np.float32), np.asarray(target, np.float32))
    return cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), warp)[0]


def centres(quads: Array) -> Array:
    return _CENTRE_AND_AXES[0] @ quads


def axes(quads: Array) -> tuple[Array, Array]:
    """The vectors from end to end and from side to side, for one quad or many."""
    frame = _CENTRE_AND_AXES @ quads
    return frame[..., 1, :], frame[..., 2, :]


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def area(quads: Array) -> Array:
    return np.abs(cross(*axes(quads)))


def clockwise(quads: Array) -> Array:
    """The same cards, wound so that their crops are not mirror images."""
    return np.where((cross(*axes(quads)) > 0)[..., None, None], quads, quads[..., ::-1, :])


def frames(quads: Array) -> tuple[Array, Array]:
    """Each quad's centre, and the matrix from pixels about it to card coordinates, ignoring perspective."""
    frame = _CENTRE_AND_AXES_SWAPPED @ quads
    inverse = frame[:, 1:, ::-1].transpose(0, 2, 1) * _COFACTOR_SIGNS / cross(frame[:, 2], frame[:, 1])[:, None, None]
    return frame[:, 0], inverse


def offsets(points: Array, quads: Array) -> Array:
    """Each point in each quad's card coordinates (quads x points x 2), ignoring perspective."""
    middles, inverse = frames(quads)
    return (points - middles[:, None]) @ inverse


def from_offsets(points: Array, quads: Array) -> Array:
    """The pixels at these card coordinates of each quad (quads x points x 2), ignoring perspective."""
    frame = _CENTRE_AND_AXES @ quads
    return frame[:, :1] + points @ frame[:, 1:] / 2


def nearest_first(quads: Array, cards: Array) -> Array:
    """For each quad (rows), the indices of `cards` by the distance between centres."""
    return np.argsort(np.linalg.norm(centres(quads)[:, None] - centres(cards), axis=2))


def contains(quads: Array, points: Array, reach: float = 1.0) -> Array:
    """Whether each quad (rows), scaled by `reach`, holds each point (columns)."""
    within = np.abs(offsets(points, quads)) < reach
    return within[..., 0] & within[..., 1]


def sample(plane: Pixels, points: Array) -> Array:
    """The pixels under the points; one outside the picture gives the nearest inside."""
    places = np.rint(points).astype(np.intp)
    x = np.minimum(np.maximum(places[..., 0], 0), plane.shape[1] - 1)
    y = np.minimum(np.maximum(places[..., 1], 0), plane.shape[0] - 1)
    return plane.reshape(-1, *plane.shape[2:]).take(y * plane.shape[1] + x, axis=0)


def same_place(these: Sequence[Corners], those: Sequence[Corners], reach: float = _SAME_PLACE) -> Array:
    """For each of these (rows), which of those (columns) has its centre near the middle of it."""
    return contains(stack(these), centres(stack(those)), reach)
