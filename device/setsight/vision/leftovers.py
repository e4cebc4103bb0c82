"""Coloured ink that no card accounts for. Its card may be cut by the frame, covered, or crossed by a shadow.

A shadow changes brightness but hardly colour, and the cards already read give the paper's white and a card's size.
"""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.blobs import OVERVIEW_AREA
from setsight.vision.geometry import SQUARE, area, holds
from setsight.vision.pyramid import Pyramid

# How far red and green differ, out of 255: in pale ink, and in ink on paper that coloured light has tinted.
_COLORFULNESS = (7, 24)
# As shares of a card's area: from a piece of one symbol to three run together.
_SMALLEST_INK, _LARGEST_INK = 0.02, 0.5
# Perimeter squared over area; a circle has about 10.
_ROUGHEST = 45
_CARD_ASPECT = 1.56
_MOST_LEFTOVERS = 12


def propose_leftovers(pyramid: Pyramid, cards: Array, paper: Array) -> Array:
    """A card-sized quad around each patch of ink outside `cards`, whose paper has the BGR colour `paper`."""
    overview, shrink = pyramid.with_area(OVERVIEW_AREA)
    cards = (cards + 0.5) / shrink - 0.5
    card_area = float(np.median(area(cards)))
    # With paper at 128, so that lighter paper elsewhere is not clipped.
    blue, green, red = cv2.split(cv2.transform(overview, np.diag(128 / paper)))
    colorfulness = cv2.divide(cv2.absdiff(red, green), cv2.addWeighted(red, 0.5, green, 0.5, 24), scale=150)
    for card in cards:
        cv2.fillConvexPoly(colorfulness, card.round().astype(np.int32), (0,))
    darkest = cv2.min(cv2.min(blue, green), red)

    patches = [
        (_paper_around(darkest, contour), cv2.fitEllipse(contour))
        for level in _COLORFULNESS
        for contour in _patches(colorfulness, level, card_area)
    ]
    quads = np.zeros((0, 4, 2))
    for lightness, (centre, _, angle) in sorted(patches, reverse=True):
        if lightness > 0.35 and len(quads) < _MOST_LEFTOVERS and not holds(quads, np.array([centre]), 0.3).any():
            # The ellipse's angle is that of its short axis, along which a card's symbols are strung.
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            half_axes = np.array([[cos * _CARD_ASPECT, sin * _CARD_ASPECT], [-sin, cos]])
            quad = centre + SQUARE @ half_axes * math.sqrt(card_area / _CARD_ASPECT) / 2
            quads = np.concatenate([quads, quad[None]])
    return (quads + 0.5) * shrink - 0.5


def _patches(colorfulness: Pixels, level: int, card_area: float) -> list[Array]:
    colored = cv2.threshold(colorfulness, level, 255, cv2.THRESH_BINARY)[1]
    patches = []
    for contour in cv2.findContours(colored, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < 12:
            continue
        size = -cv2.contourArea(contour, oriented=True)
        if size >= 0 and _touches_frame(contour, colored):
            # The frame cuts an open symbol's line, which then encloses nothing.
            size = cv2.contourArea(cv2.convexHull(contour))
            smooth = len(contour) ** 2 < 3 * _ROUGHEST * size
        else:
            smooth = len(contour) ** 2 < _ROUGHEST * size
        if smooth and _SMALLEST_INK < size / card_area < _LARGEST_INK:
            patches.append(contour)
    return patches


def _touches_frame(contour: Array, plane: Pixels) -> bool:
    left, top, width, height = cv2.boundingRect(contour)
    return min(left, top, plane.shape[1] - left - width, plane.shape[0] - top - height) == 0


def _paper_around(darkest: Pixels, contour: Array) -> float:
    """How light the patch's surroundings are, where the cards' paper is 1."""
    rim = contour[:, 0]
    x, y = np.rint(1.3 * rim - 0.3 * rim.mean(axis=0)).astype(int).T
    return float(np.median(darkest[y.clip(0, darkest.shape[0] - 1), x.clip(0, darkest.shape[1] - 1)])) / 128
