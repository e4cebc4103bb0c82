"""Arithmetic on boxes. A box is its left, top, right and bottom edges in pixels; several are count x 4."""

import numpy as np

from setsight.arrays import Array, Pixels

OUTWARD = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])
"""The direction in which each edge faces."""


def sizes(boxes: Array) -> Array:
    return boxes[..., 2:] - boxes[..., :2]


def centres(boxes: Array) -> Array:
    return (boxes[..., 2:] + boxes[..., :2]) / 2


def around(points: Array, size: Array) -> Array:
    return np.concatenate([points - size / 2, points + size / 2], axis=-1)


def grown(boxes: Array, margin: float) -> Array:
    return boxes + np.array([-margin, -margin, margin, margin])


def corners(boxes: Array) -> Array:
    """Clockwise from the top left, as the centres of pixels."""
    return boxes[..., [[0, 1], [2, 1], [2, 3], [0, 3]]] - 0.5


def distances(first: Array, second: Array) -> Array:
    """The largest difference in any edge, between each of `first` (rows) and each of `second`."""
    return np.abs(first[:, None] - second).max(axis=2, initial=0)


def inside(picture: Pixels, box: Array) -> Pixels:
    left, top, right, bottom = np.maximum(np.rint(box), 0).astype(int).tolist()
    return picture[top:bottom, left:right]
