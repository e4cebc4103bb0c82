"""The residual ink cue: ink that no card accounts for. Its card may be cut off, covered or in shadow.

Ink is coloured, and narrow; a shadow is hardly coloured, or else wide. The cards already read give the paper's white
and a card's size.
"""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import CARD_ASPECT, SQUARE, area, contains, sample
from setsight.vision.photo.proposals.contours import rim_points
from setsight.vision.photo.thresholds import Contours, Residual
from setsight.vision.pyramid import Pyramid, scale_down, scale_up
from setsight.vision.stages import note_stage


def propose_residual_ink(pyramid: Pyramid, cards: Array, paper: Array, pixels: int = Contours.OVERVIEW_AREA) -> Array:
    """A card-sized quad around each patch of ink outside `cards`, whose paper has the BGR colour `paper`."""
    overview, shrink = pyramid.with_area(pixels)
    cards = scale_down(cards, shrink)
    card_area = float(np.median(area(cards)))
    # With paper at 128, so that lighter paper elsewhere is not clipped.
    blue, green, red = cv2.split(cv2.transform(overview, np.diag(128 / paper)))
    colorfulness = cv2.divide(cv2.absdiff(red, green), cv2.addWeighted(red, 0.5, green, 0.5, 24), scale=150)
    darkest = cv2.min(cv2.min(blue, green), red)
    # Closing fills what is narrower than its span and keeps a shadow's edge, so dividing by it leaves the ink alone.
    span = 2 * round(Residual.WIDER_THAN_A_SYMBOL * math.sqrt(card_area * CARD_ASPECT) / 2) + 1
    ground = cv2.morphologyEx(darkest, cv2.MORPH_CLOSE, np.ones((span, span), np.uint8))
    # Dividing by zero gives zero, which saves tracing the noise of a dark table.
    lit = cv2.threshold(ground, 128 * Residual.SHADED_PAPER, 0, cv2.THRESH_TOZERO)[1]
    darkness = cv2.divide(cv2.subtract(ground, darkest), lit, scale=255)
    colorfulness = cv2.min(colorfulness, cv2.threshold(ground, 128 * Residual.SHADED_PAPER, 255, cv2.THRESH_BINARY)[1])
    for card in cards:
        for plane in (colorfulness, darkness):
            cv2.fillConvexPoly(plane, card.round().astype(np.int32), (0,))

    colored = _colored_ink(colorfulness, darkest, card_area)
    quads = _add_cards(np.zeros((0, 4, 2)), colored, Residual.MOST_COLORED, card_area)
    quads = _add_cards(quads, _dark_symbols(darkness, darkest, card_area), Residual.MOST_DARK, card_area)
    note_stage("residual ink", overview, quads)
    return scale_up(quads, shrink)


def _add_cards(quads: Array, patches: list[Array], most: int, card_area: float) -> Array:
    limit = len(quads) + most
    for centre, _, angle in map(cv2.fitEllipse, patches):
        if len(quads) < limit and not contains(quads, np.array([centre]), 0.3).any():
            # The ellipse's angle is that of its short axis, along which a card's symbols are strung.
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            half_axes = np.array([[cos * CARD_ASPECT, sin * CARD_ASPECT], [-sin, cos]])
            quad = centre + SQUARE @ half_axes * math.sqrt(card_area / CARD_ASPECT) / 2
            quads = np.concatenate([quads, quad[None]])
    return quads


def _colored_ink(colorfulness: Pixels, darkest: Pixels, card_area: float) -> list[Array]:
    """Coloured patches of any shape, those on the lightest paper first."""
    patches = [contour for level in Residual.COLORFULNESS for contour in _patches(colorfulness, level, card_area)]
    lightness = _around(darkest, patches) / 128
    return [patches[index] for index in np.argsort(-lightness) if lightness[index] > Residual.LIT_PAPER]


def _dark_symbols(darkness: Pixels, darkest: Pixels, card_area: float) -> list[Array]:
    """Dark patches of a symbol's size, those with the cleanest paper around them first."""
    width = math.sqrt(card_area / CARD_ASPECT)
    patches = []
    shortest = Residual.SYMBOL_LENGTHS[0] * width
    for contour in (one for level in Residual.DARKNESS for one in _patches(darkness, level, card_area, shortest)):
        short, long = sorted(cv2.fitEllipse(contour)[1])
        if Residual.SYMBOL_LENGTHS[0] < long / width < Residual.SYMBOL_LENGTHS[1] and 1.3 * short < long < 3.5 * short:
            patches.append(contour)
    dirt, lightness = _around(darkness, patches), _around(darkest, patches) / 128
    return [
        patches[index]
        for index in np.argsort(dirt)
        if dirt[index] < Residual.DARKNESS[0] and lightness[index] > Residual.SHADED_PAPER
    ]


def _patches(ink: Pixels, level: int, card_area: float, shortest: float = 0) -> list[Array]:
    inked = cv2.threshold(ink, level, 255, cv2.THRESH_BINARY)[1]
    # No shorter outline than a circle's can hold the smallest patch, and an outline runs there and back.
    patches, fewest_points = [], max(12, math.sqrt(8 * Residual.SMALLEST_INK * card_area), 1.5 * shortest)
    for contour in cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < fewest_points:
            continue
        size = -cv2.contourArea(contour, oriented=True)
        if 0 <= size < Residual.LINE_WIDTH * len(contour) or (size >= 0 and _touches_frame(contour, inked)):
            # The frame or a cover cuts an open symbol's line, which then encloses nothing.
            size = cv2.contourArea(cv2.convexHull(contour))
            smooth = len(contour) ** 2 < 3 * Residual.ROUGHEST * size
        else:
            smooth = len(contour) ** 2 < Residual.ROUGHEST * size
        if smooth and Residual.SMALLEST_INK < size / card_area < Residual.LARGEST_INK:
            patches.append(contour)
    return patches


def _touches_frame(contour: Array, plane: Pixels) -> bool:
    left, top, width, height = cv2.boundingRect(contour)
    return min(left, top, plane.shape[1] - left - width, plane.shape[0] - top - height) == 0


def _around(plane: Pixels, patches: list[Array]) -> Array:
    """The median on a ring just outside each patch."""
    if not patches:
        return np.zeros(0)
    rims = rim_points(patches)
    return np.median(sample(plane, 1.3 * rims - 0.3 * rims.mean(axis=1, keepdims=True)), axis=1)
