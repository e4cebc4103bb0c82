"""Traces each located card's outline with OpenCV, and moves each side that shows onto it."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.crop import crop_cards
from setsight.vision.geometry import SQUARE, from_offsets
from setsight.vision.photo.thresholds import Outline
from setsight.vision.pyramid import Pyramid

# A patch shows a card and its surroundings, up to so many card coordinates from its middle.
_AROUND, _PATCH = 1.3, np.array([78, 56])
_POINTS = 96
# The outward direction of the side that ends at each corner, and the direction along it.
_OUTWARD = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)], np.float32)
_ALONG = np.abs(_OUTWARD[:, ::-1])
# A side is fitted short of its rounded corners, and needs this share of an outline's points.
_STRAIGHT_PART, _FEWEST_POINTS = 0.75, 0.08 * _POINTS


def _ring(reach: float) -> tuple[Array, Array]:
    """The rows and columns of a patch at this distance from the card's middle."""
    points = _OUTWARD * reach + _ALONG * np.linspace(-_STRAIGHT_PART, _STRAIGHT_PART, 6)[:, None, None]
    columns, rows = ((points.reshape(-1, 2) / _AROUND + 1) / 2 * _PATCH).astype(int).T
    return rows, columns


_PAPER, _TABLE = _ring(1 - 0.7 * Outline.REACH), _ring(1 + 0.7 * Outline.REACH)


def trace_outlines(pyramid: Pyramid, quads: Array) -> tuple[Array, Array]:
    """The quads with their sides on the cards' edges, and which sides were found: an end, a long side, and so on."""
    if not len(quads):
        return quads, np.zeros((0, 4), bool)
    patches = crop_cards(pyramid, from_offsets(SQUARE * _AROUND, quads), (_PATCH[0], _PATCH[1]))
    blue, green, red = cv2.split(patches.reshape(-1, _PATCH[0], 3))
    # Paper is light in every channel, which few tables are.
    whiteness = cv2.min(cv2.min(blue, green), red).reshape(patches.shape[:3])
    paper, table = (np.sort(whiteness[:, rows, columns]) for rows, columns in (_PAPER, _TABLE))
    levels = paper[:, paper.shape[1] // 2] / 2 + table[:, table.shape[1] // 4] / 2
    contours = np.array([_largest_contour(*pair) for pair in zip(whiteness, levels.tolist(), strict=True)])
    reaches, slopes, found = _fit_sides(((contours + 0.5) / _PATCH * 2 - 1) * _AROUND)
    lines = _OUTWARD - slopes[..., None] * _ALONG
    pairs = np.stack([lines, np.roll(lines, -1, axis=1)], axis=2)
    corners = np.linalg.solve(pairs, np.stack([reaches, np.roll(reaches, -1, axis=1)], axis=2)[..., None])[..., 0]
    return from_offsets(corners, quads).astype(np.float32), found


def _largest_contour(whiteness: Pixels, level: float) -> Array:
    """Evenly spaced points around the largest light region."""
    light = cv2.threshold(whiteness, level, 255, cv2.THRESH_BINARY)[1]
    contours = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = max(contours, key=cv2.contourArea, default=np.zeros((1, 1, 2), np.int32))
    return contour[np.arange(_POINTS) * len(contour) // _POINTS, 0]


def _fit_sides(points: Array) -> tuple[Array, Array, Array]:
    """Each side's distance from the middle and its slope, and whether it was found. One that was not stays as it is."""
    out, along = points @ _OUTWARD.T, points @ _ALONG.T
    near = (np.abs(out - 1) < Outline.REACH) & (np.abs(along) < _STRAIGHT_PART)
    counts = near.sum(axis=1)
    moments = (np.stack([along, out, along * along, along * out, out * out]) * near).sum(axis=2) / np.maximum(counts, 1)
    x, y, xx, xy, yy = moments
    spread, covariance = xx - x * x + 1e-6, xy - x * y
    slopes = covariance / spread
    straight = yy - y * y - slopes * covariance < Outline.STRAIGHT**2
    # Points all along a side have a variance of a third of this square.
    found = straight & (counts > _FEWEST_POINTS) & (spread > _STRAIGHT_PART**2 / 5)
    # A contour runs through the last light pixels, half a pixel inside the edge.
    reaches = y - slopes * x + np.abs(_OUTWARD) @ (_AROUND / _PATCH)
    return np.where(found, reaches, 1), slopes * found, found
