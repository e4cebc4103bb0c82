"""Traces each located card's outline with OpenCV, and moves each side that shows onto it."""

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.vision.crop import crop_cards
from setsight.vision.geometry import SQUARE, from_offsets
from setsight.vision.photo.thresholds import Outline
from setsight.vision.pyramid import Pyramid

# A patch shows a card and its surroundings, up to so many card coordinates from its middle.
_AROUND, _PATCH = 1.3, np.array([78, 56])
_POINTS = 96
_ORDINALS, _NO_CONTOUR = np.arange(_POINTS), np.zeros((1, 1, 2), np.int32)
# The outward direction of the side that ends at each corner, and the direction along it.
_OUTWARD = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)], np.float32)
_ALONG = np.abs(_OUTWARD[:, ::-1])
_WITH_NEXT = np.array([(0, 1), (1, 2), (2, 3), (3, 0)])
# A side is fitted short of its rounded corners, and needs this share of an outline's points.
_STRAIGHT_PART, _FEWEST_POINTS = 0.75, 0.08 * _POINTS


def _ring(reach: float) -> tuple[Array, Array]:
    """The rows and columns of a patch at this distance from the card's middle."""
    points = _OUTWARD * reach + _ALONG * np.linspace(-_STRAIGHT_PART, _STRAIGHT_PART, 6)[:, None, None]
    columns, rows = ((points.reshape(-1, 2) / _AROUND + 1) / 2 * _PATCH).astype(int).T
    return rows, columns


_PAPER, _TABLE = _ring(1 - 0.7 * Outline.REACH), _ring(1 + 0.7 * Outline.REACH)


def trace_outlines(pyramid: Pyramid, quads: Array) -> tuple[Array, Array]:
    """The quads with their sides on the cards' edges, and whether all four were found."""
    if not len(quads):
        return quads, np.zeros(0, bool)
    patches = crop_cards(pyramid, from_offsets(SQUARE * _AROUND, quads), (_PATCH[0], _PATCH[1]))
    blue, green, red = cv2.split(patches.reshape(-1, _PATCH[0], 3))
    # Paper is light in every channel, which few tables are.
    whiteness = cv2.min(cv2.min(blue, green), red).reshape(patches.shape[:3])
    paper, table = (np.sort(whiteness[:, rows, columns]) for rows, columns in (_PAPER, _TABLE))
    levels = paper[:, paper.shape[1] // 2] / 2 + table[:, table.shape[1] // 4] / 2
    contours = _largest_contours(whiteness > levels.astype(np.uint8)[:, None, None])
    reaches, slopes, found = _fit_sides((((contours + 0.5) / _PATCH * 2 - 1) * _AROUND).astype(np.float32))
    # Each corner is where a side meets the next.
    lines = _OUTWARD - slopes[..., None] * _ALONG
    corners = np.linalg.solve(lines[:, _WITH_NEXT], reaches[:, _WITH_NEXT, None])[..., 0]
    return from_offsets(corners, quads).astype(np.float32), np.asarray(found.all(axis=1))


def _largest_contours(light: Array) -> Array:
    """For each mask, evenly spaced points around its largest region."""
    each = (cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0] for mask in light.view(np.uint8))
    largest = [max(contours, key=cv2.contourArea, default=_NO_CONTOUR) for contours in each]
    lengths = np.array([len(contour) for contour in largest])[:, None]
    return np.concatenate(largest)[:, 0].take(lengths.cumsum(axis=0) - lengths + _ORDINALS * lengths // _POINTS, axis=0)


def _fit_sides(points: Array) -> tuple[Array, Array, Array]:
    """Each side's distance from the middle and its slope, and whether it was found. One that was not stays as it is."""
    out, along = _OUTWARD @ points.transpose(0, 2, 1), _ALONG @ points.transpose(0, 2, 1)
    near = (np.abs(out - 1) < Outline.REACH) & (np.abs(along) < _STRAIGHT_PART)
    counts = near.sum(axis=2)
    out, along = out * near, along * near
    x, y, xx, xy, yy = np.array([along, out, along * along, along * out, out * out]).sum(axis=3) / np.maximum(counts, 1)
    spread, covariance = xx - x * x + 1e-6, xy - x * y
    slopes = covariance / spread
    straight = yy - y * y - slopes * covariance < Outline.STRAIGHT**2
    # Points all along a side have a variance of a third of this square.
    found = straight & (counts > _FEWEST_POINTS) & (spread > _STRAIGHT_PART**2 / 5)
    # A contour runs through the last light pixels, half a pixel inside the edge.
    reaches = y - slopes * x + np.abs(_OUTWARD) @ (_AROUND / _PATCH)
    return np.where(found, reaches, 1), slopes * found, found
