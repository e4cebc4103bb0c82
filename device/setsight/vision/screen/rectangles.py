"""Finds the rectangles on a screen, and the grids that those of one size form."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.pyramid import Pyramid
from setsight.vision.screen.boxes import around, centres, distances, sizes
from setsight.vision.screen.thresholds import Rectangles


def find_rectangles(pyramid: Pyramid, area: int = Rectangles.WORKING_AREA) -> Array:
    """The boxes of upright rectangles, each once. Corners may be rounded, and the picture's edge may be a side."""
    picture, shrink = pyramid.with_area(area)
    blue, green, red = cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    edges = cv2.copyMakeBorder(cv2.max(cv2.max(blue, green), red), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[255])
    found = [box for strength in reversed(Rectangles.EDGE_STRENGTHS) for box in _rectangles(edges, strength)]
    boxes = np.array(found[: Rectangles.MOST_TILES], float).reshape(-1, 4) - 1
    repeats = np.tril(distances(boxes, boxes) < 0.13 * sizes(boxes).min(axis=1), -1).any(axis=1)
    # A small picture has been enlarged, which makes rectangles of single pixels.
    boxes = boxes[~repeats] * shrink
    return boxes[sizes(boxes).min(axis=1) >= Rectangles.LEAST_PIXELS]


def _rectangles(edges: Pixels, strength: int) -> list[tuple[int, int, int, int]]:
    """Smooth areas first, then the outlines of edges, which stand in where a symbol cuts the paper in two."""
    areas, outlines = [], []
    mask = cv2.threshold(edges, strength, 255, cv2.THRESH_BINARY)[1]
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(contour)
        shortest = Rectangles.SHORTEST_SIDE if max(width, height) < Rectangles.STRIP[0] else Rectangles.STRIP[1]
        if min(width, height) < shortest:
            continue
        signed_area, whole = cv2.contourArea(contour, oriented=True), (width - 1) * (height - 1)
        if abs(signed_area) < 0.35 * whole or cv2.contourArea(cv2.convexHull(contour)) < 0.92 * whole:
            continue
        if signed_area > 0:
            areas.append((left, top, left + width, top + height))
        else:
            outlines.append((left + 1, top + 1, left + width - 1, top + height - 1))
    return areas + outlines


def size_groups(boxes: Array) -> list[Array]:
    """The boxes of each size, made that size. Larger come first, since a list of found sets has smaller cards."""
    boxes = boxes[sizes(boxes).max(axis=1) <= Rectangles.MOST_ELONGATED * sizes(boxes).min(axis=1)]
    logs = np.log(sizes(boxes))
    apart = np.abs(logs[:, None] - logs).max(axis=2, initial=0)
    free, groups = np.ones(len(boxes), bool), []
    while free.any():
        usual = np.argmax(free * ((apart < Rectangles.SAME_SIZE / 4) & free).sum(axis=1))
        members = free & (apart[usual] < Rectangles.SAME_SIZE)
        free &= ~members
        typical = np.median(sizes(boxes[members & (apart[usual] < Rectangles.SAME_SIZE / 4)]), axis=0)
        # Of two in one place, the one nearer the usual size is the card.
        group = around(centres(boxes[members][np.argsort(apart[usual][members], kind="stable")]), typical)
        repeats = np.tril(distances(group, group) < 0.5 * typical.min(), -1).any(axis=1)
        groups.append(group[~repeats][: Rectangles.MOST_IN_A_GRID])
    several = [group for group in groups if len(group) >= 3]
    groups = [group for group in groups if len(group) < 2 or not any(_tiled(group, other) for other in several)]
    return sorted(groups, key=lambda group: (-min(len(group), 3), -math.prod(sizes(group[0]))))


def _tiled(boxes: Array, smaller: Array) -> bool:
    """Whether two or more of the smaller fill most of the boxes. A video's noise can join neighbouring cards so."""
    held = (np.abs(centres(boxes)[:, None] - centres(smaller)) < sizes(boxes[0]) / 2).all(axis=2).sum(axis=1)
    filled = held * math.prod(sizes(smaller[0]) / sizes(boxes[0]))
    return bool(((held > 1) & (filled > Rectangles.TILED) & (filled < 1)).mean() >= Rectangles.MOST_TILED)


def vacancies(boxes: Array) -> tuple[Array, Array]:
    """The places of the grid that hold no box: those within its rows and columns, and those one step outside."""
    size, points = np.median(sizes(boxes), axis=0), centres(boxes)
    columns, rows = (_lines(points[:, axis], size[axis]) for axis in range(2))
    gap = usual_gap(boxes)
    beyond_columns, beyond_rows = (_beyond(lines, side, gap) for lines, side in zip((columns, rows), size, strict=True))

    def free(xs: list[float], ys: list[float]) -> Array:
        places = np.array([(x, y) for y in ys for x in xs]).reshape(-1, 2)
        return around(places[~(np.abs(places[:, None] - points) < 0.9 * size).all(axis=2).any(axis=1)], size)

    return free(columns, rows), np.concatenate([free(columns, beyond_rows), free(beyond_columns, rows)])


def usual_gap(boxes: Array) -> float:
    """Between neighbours: the wider of that between columns and that between rows."""
    size, points = sizes(boxes[0]), centres(boxes)
    gaps = np.abs(points[:, None] - points).reshape(-1, 2) - size
    apart = [axis[axis > -Rectangles.OVERLAP * side] for axis, side in zip(gaps.T, size, strict=True)]
    return max((float(axis.min()) for axis in apart if len(axis)), default=0)


def outliers(boxes: Array) -> Array:
    """Which boxes have no neighbour, as the top of a discard pile has none."""
    size, points = sizes(boxes[0]), centres(boxes)
    gaps = (np.abs(points[:, None] - points) - size).max(axis=2)
    return (gaps < usual_gap(boxes) + 0.1 * size.min()).sum(axis=1) == 1


def _lines(places: Array, side: float) -> list[float]:
    ordered = np.sort(places)
    return [float(line.mean()) for line in np.split(ordered, np.flatnonzero(np.diff(ordered) > 0.3 * side) + 1)]


def _beyond(lines: list[float], side: float, gap: float) -> list[float]:
    # A last row that is centred puts lines between the columns.
    pitch = min((step for step in np.diff(lines) if step > (1 - Rectangles.OVERLAP) * side), default=side + gap)
    return [lines[0] - pitch, lines[-1] + pitch]
