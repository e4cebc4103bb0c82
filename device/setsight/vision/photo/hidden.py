"""Finds the cards that are too well hidden for either network to be sure of them."""

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import SQUARE, axes, centres, from_offsets, offsets, sample, stack
from setsight.vision.photo.locator import Faces, first_at_each_place
from setsight.vision.photo.thresholds import Evidence, Hidden
from setsight.vision.pyramid import Pyramid, scale_down, scale_up

# Points of the mask for each of the locator's cells, and binary places in a corner that is drawn on it.
_DETAIL, _SHIFT = 4, 4
# In card coordinates: all over a card, and just outside it.
_WITHIN = np.array([(x, y) for x in (-0.6, 0, 0.6) for y in (-0.5, 0, 0.5)])
_AROUND = np.vstack([1.1 * SQUARE, [(-1.12, 0), (1.12, 0), (0, -1.15), (0, 1.15)]])


def leftover_places(faces: Faces, cards: Array) -> Array:
    """A quad for each piece of face that lies beside one of the cards, and has room for the end of another."""
    step = faces.cell / _DETAIL
    mask = (cv2.resize(faces.logits, None, fx=_DETAIL, fy=_DETAIL) > Hidden.LOG_ODDS).view(np.uint8)
    quads = scale_down(cards - faces.origin, step)
    for quad in (from_offsets(SQUARE * Hidden.MARGIN, quads) * 2**_SHIFT).astype(np.int32):
        cv2.fillConvexPoly(mask, quad, (0,), shift=_SHIFT)
    # A sliver at the frame is no card, so the mask ends short of it.
    mask[[0, -1]], mask[:, [0, -1]] = 0, 0
    depths, lengths = cv2.distanceTransform(mask, cv2.DIST_L2, 3), np.hypot(*axes(quads)[0].T)
    places: list[Array] = []
    while len(places) < len(cards):
        _, depth, _, deepest = cv2.minMaxLoc(depths)
        if depth < Hidden.DEPTH * lengths.min() + 0.5:
            break
        cv2.floodFill(mask, None, deepest, (2,))
        piece = mask == 2
        middle = np.argwhere(piece & (depths > depth / 2)).mean(axis=0)[::-1]
        apart = np.abs(offsets(middle[None], quads)[:, 0]).max(axis=1)
        nearest = apart.argmin()
        if apart[nearest] < Evidence.BESIDE and depth > Hidden.DEPTH * lengths[nearest] + 0.5:
            # The end of a card that lies under the nearest one is nearer to it than a whole card could be.
            inwards = max(0, 2 - apart[nearest]) / apart[nearest]
            places.append(quads[nearest] + (middle - centres(quads[nearest])) * (1 - inwards))
        depths[piece], mask[piece] = 0, 0
    return (scale_up(stack(places), step) + faces.origin).astype(np.float32)


def covered_places(points: Array, cards: Array, pyramid: Pyramid) -> Array:
    """A quad at each of the locator's faint points that is a gap in a row and a column, and shows no table."""
    apart = np.abs(offsets(points, cards))
    reach, in_line = np.maximum(apart[..., 0], apart[..., 1]), apart < Hidden.IN_LINE
    in_row_and_column = np.all((in_line & (reach < Evidence.BESIDE)[..., None]).any(axis=0), axis=1)
    if not (is_gap := in_row_and_column & (reach > Hidden.VACANT).all(axis=0)).any():
        return cards[:0]
    nearest = cards[reach[:, is_gap].argmin(axis=0)]
    places = (nearest + (points[is_gap] - centres(nearest))[:, None]).astype(np.float32)
    within, table = (
        np.log(sample(pyramid.picture, from_offsets(probes, quads)) + np.float32(Hidden.BLACK))
        for probes, quads in ((_WITHIN, places), (_AROUND, cards))
    )
    # Light is uneven and cloths have patterns, so it is enough that some of the table looks alike.
    unlike = np.abs(np.median(within, axis=1)[:, None] - table.reshape(-1, 3)).max(axis=2)
    places = places[np.quantile(unlike, Hidden.SOME_TABLE, axis=1) > Hidden.UNLIKE]
    return places[first_at_each_place(places)]
