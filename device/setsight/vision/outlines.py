"""The outline cue: a card is a light quadrilateral."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.vision.blobs import Blob, sample
from setsight.vision.geometry import area, axes, clockwise, cross

_SMALLEST_CARD = 700
_MOST_ELONGATED = 4.0


def find_outlines(blobs: list[Blob]) -> Array:
    """Quads (count x 4 x 2), longer side first, each once. The largest wins where several thresholds found one."""
    quads: list[Quad] = []
    seen = np.zeros((0, 3))
    for blob in sorted((b for b in blobs if b.light and b.area >= _SMALLEST_CARD), key=lambda b: -b.area):
        left, top, width, height = cv2.boundingRect(blob.contour)
        place = np.array([left + width / 2, top + height / 2, blob.area**0.5])
        if (np.abs(seen - place).max(axis=1) < 0.12 * place[2]).any():
            continue
        if (quad := _fit_quad(blob)) is not None:
            quads.append(quad)
            seen = np.vstack([seen, place])
    return np.array(quads, np.float32).reshape(-1, 4, 2)


def has_ink(quads: Array, contrast: Pixels, level: int) -> Array:
    """Whether a line along or across each quad's middle crosses anything dark. Every card's symbols lie on both."""
    steps = np.linspace(-0.32, 0.32, 96)[:, None]
    lines = [quads.mean(axis=1)[:, None] + steps * axis[:, None] for axis in axes(quads)]
    return sample(contrast, np.concatenate(lines, axis=1)).max(axis=1) > level


def _fit_quad(blob: Blob) -> Quad | None:
    hull = cv2.convexHull(blob.contour)
    hull_area = cv2.contourArea(hull)
    if blob.area < 0.85 * hull_area:
        return None
    polygon = cv2.approxPolyDP(hull, 0.012 * blob.area**0.5, True).reshape(-1, 2).astype(np.float32)
    if len(polygon) < 4:
        return None
    # The four longest sides, extended to meet, restore the rounded corners.
    sides = np.roll(polygon, -1, axis=0) - polygon
    chosen = _four_sides(sides)
    if len(chosen) < 4:
        return None
    starts, directions, following = polygon[chosen], sides[chosen], [1, 2, 3, 0]
    turns = cross(directions, directions[following])
    if (turns <= 0).any():
        return None
    quad = starts + directions * (cross(starts[following] - starts, directions[following]) / turns)[:, None]
    length, width = (float(np.hypot(*axis)) for axis in axes(quad))
    if not 0.9 < hull_area / area(quad) < 1.06 or max(length / width, width / length) > _MOST_ELONGATED:
        return None
    return clockwise(quad if length >= width else quad[following])


def _four_sides(sides: Array) -> list[int]:
    """The longest side in each of four clearly different directions, in order around the polygon."""
    lengths = np.hypot(sides[:, 0], sides[:, 1])
    units = sides / lengths[:, None]
    alike = (units @ units.T > 0.87).tolist()
    chosen: list[int] = []
    for side in np.argsort(-lengths).tolist():
        if len(chosen) < 4 and not any(alike[side][other] for other in chosen):
            chosen.append(side)
    return sorted(chosen)
