"""The outline cue: a card is a light quadrilateral."""

from itertools import pairwise

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import area, axes, centres, cross, sample
from setsight.vision.photo.proposals.contours import Blob
from setsight.vision.photo.thresholds import Outline

_FOLLOWING = [1, 2, 3, 0]


def find_outlines(blobs: list[Blob]) -> Array:
    """Quads (count x 4 x 2), longer side first, each once. The largest wins where several thresholds found one."""
    sides, hull_areas = [], []
    for blob in sorted((b for b in blobs if b.light and b.area >= Outline.SMALLEST_CARD), key=lambda b: -b.area):
        hull = cv2.convexHull(blob.contour)
        hull_area = cv2.contourArea(hull)
        if blob.area > Outline.LEAST_CONVEX * hull_area and len(four := _four_sides(hull, blob.area)) == 4:
            sides.append(four)
            hull_areas.append(hull_area)
    # The four longest sides, extended to meet, restore the rounded corners.
    starts, directions = np.array(sides, complex).reshape(-1, 4, 2, 1).view(float).transpose(2, 0, 1, 3)
    turns = cross(directions, directions[:, _FOLLOWING])
    reach = cross(starts[:, _FOLLOWING] - starts, directions[:, _FOLLOWING]) / np.maximum(turns, 1e-3)
    quads = starts + directions * reach[..., None]
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(quads))
    filled = np.array(hull_areas) / np.maximum(area(quads), 1)
    fits = (turns > 0).all(axis=1) & (filled > Outline.FILLED[0]) & (filled < Outline.FILLED[1])
    fits &= np.maximum(lengths, widths) < Outline.MOST_ELONGATED * np.minimum(lengths, widths)
    quads = np.where((lengths >= widths)[:, None, None], quads, quads[:, _FOLLOWING])[fits]
    return _once_each(quads).astype(np.float32)


def has_ink(quads: Array, contrast: Pixels, level: int) -> Array:
    """Whether a line along or across each quad's middle crosses anything dark. A card's symbols lie on the first."""
    steps = np.linspace(-0.32, 0.32, 96)[:, None]
    lines = [centres(quads)[:, None] + steps * axis[:, None] for axis in axes(quads)]
    return sample(contrast, np.concatenate(lines, axis=1)).max(axis=1) > level


def _four_sides(hull: Array, size: float) -> list[tuple[complex, complex]]:
    """The start and direction of the longest side in each of up to four directions, in order around the hull."""
    points = [complex(x, y) for ((x, y),) in cv2.approxPolyDP(hull, Outline.STRAIGHTNESS * size**0.5, True).tolist()]
    steps = [end - start for start, end in pairwise([*points, points[0]])]
    chosen: dict[int, complex] = {}
    for side in sorted(range(len(steps)), key=lambda side: -abs(steps[side])):
        direction = steps[side] / (abs(steps[side]) or 1)
        if all((direction * other.conjugate()).real < Outline.SAME_DIRECTION for other in chosen.values()):
            chosen[side] = direction
        if len(chosen) == 4:
            break
    return [(points[side], chosen[side]) for side in sorted(chosen)]


def _once_each(quads: Array) -> Array:
    sizes, places = np.sqrt(area(quads)), centres(quads) @ (1, 1j)
    alike = np.maximum(np.abs(places[:, None] - places), np.abs(sizes[:, None] - sizes)) < Outline.SAME * sizes
    return quads[~np.tril(alike, -1).any(axis=1)]
