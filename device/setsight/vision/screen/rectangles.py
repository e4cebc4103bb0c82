"""Finds the rectangles on a screen, and sorts them by size."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.pyramid import Pyramid
from setsight.vision.screen.boxes import around, centres, sizes
from setsight.vision.screen.thresholds import Rectangles


def find_rectangles(pyramid: Pyramid, area: int = Rectangles.WORKING_AREA) -> Array:
    """Each once. Corners may be rounded, and the picture's edge may be a side."""
    picture, shrink = pyramid.with_area(area)
    blue, green, red = cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    edges = cv2.copyMakeBorder(cv2.max(cv2.max(blue, green), red), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[255])
    traced = [found for strength in reversed(Rectangles.EDGE_STRENGTHS) for found in _traced(edges, strength)]
    found = np.array(traced[: Rectangles.MOST]).reshape(-1, 5) - (1, 1, 1, 1, 0)
    apart = np.abs(found[:, None, :4] - found[:, :4]).max(axis=2, initial=0)
    found = found[~np.tril(apart < Rectangles.SAME_PLACE * sizes(found).min(axis=1), -1).any(axis=1)]
    found[:, :4] *= shrink
    # A small picture has been enlarged, which makes rectangles of single pixels.
    return found[sizes(found).min(axis=1) >= Rectangles.SHORTEST_SIDE / 2]


def _traced(edges: Pixels, strength: int) -> list[tuple[float, ...]]:
    """Smooth areas first, then the outlines of edges, which stand in where a symbol cuts the paper in two."""
    areas, outlines = list[tuple[float, ...]](), list[tuple[float, ...]]()
    mask = cv2.threshold(edges, strength, 255, cv2.THRESH_BINARY)[1]
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if min(cv2.boundingRect(contour)[2:]) < Rectangles.SHORTEST_SIDE:
            continue
        (x, y), sides, degrees = cv2.minAreaRect(hull := cv2.convexHull(contour))
        quarters = round(degrees / 90)
        angle, (width, height) = math.radians(degrees - 90 * quarters), sides[:: -1 if quarters % 2 else 1]
        signed_area, whole = cv2.contourArea(contour, oriented=True), width * height
        filled = abs(signed_area) > Rectangles.PAPER * whole and cv2.contourArea(hull) > Rectangles.CONVEX * whole
        if filled and abs(angle) < Rectangles.MOST_TILT:
            # An outline runs a pixel outside the edge.
            half_width, half_height = ((side + math.copysign(1, signed_area)) / 2 for side in (width, height))
            box = x + 0.5 - half_width, y + 0.5 - half_height, x + 0.5 + half_width, y + 0.5 + half_height
            (areas if signed_area > 0 else outlines).append((*box, angle * (abs(angle) * max(sides) > 1.5)))
    return areas + outlines


def size_groups(rectangles: Array) -> list[Array]:
    """The rectangles of each size, made that size. Larger come first, since a list of found sets has smaller cards."""
    sides = sizes(rectangles)
    rectangles = rectangles[sides.max(axis=1) <= Rectangles.MOST_ELONGATED * sides.min(axis=1)]
    logs = np.log(sizes(rectangles))
    apart = np.abs(logs[:, None] - logs).max(axis=2, initial=0)
    free, groups = np.ones(len(rectangles), bool), []
    while free.any():
        usual = np.argmax(free * ((apart < Rectangles.SAME_SIZE / 4) & free).sum(axis=1))
        members = free & (apart[usual] < Rectangles.SAME_SIZE)
        free &= ~members
        typical = np.median(sizes(rectangles[members & (apart[usual] < Rectangles.SAME_SIZE / 4)]), axis=0)
        # A tall card is turned for reading, and a square one must not be so by a pixel's chance.
        typical = typical[::-1] if 1 < typical[1] / typical[0] < Rectangles.SQUARE else typical
        # Of two in one place, the one nearer the usual size is the card.
        group = rectangles[members][np.argsort(apart[usual][members], kind="stable")]
        repeats = np.tril((np.abs(centres(group)[:, None] - centres(group)) < typical / 2).all(axis=2), -1).any(axis=1)
        groups.append(around(centres(group), typical, group[:, 4])[~repeats])
    groups = [group for group in groups if not any(_surrounds(group, other) for other in groups)]
    return sorted(groups, key=lambda group: (-min(len(group), 3), -math.prod(sizes(group[0]))))


def _surrounds(group: Array, cards: Array) -> bool:
    """Whether it is only a few of these cards, each with a piece of the background."""
    if len(cards) < 2 * len(group) or not 0.5 < math.prod(sizes(cards[0]) / sizes(group[0])) < 1:
        return False
    return bool((np.abs(centres(group)[:, None] - centres(cards)) < sizes(group[0]) / 2).all(axis=2).any(axis=1).all())
