"""Finds what the locator takes for a card's face, and no card accounts for. It is the end of a hidden card."""

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import SQUARE, axes, centres, from_offsets, offsets, stack
from setsight.vision.photo.locator import Faces
from setsight.vision.photo.thresholds import Evidence, Leftovers
from setsight.vision.pyramid import scale_down, scale_up

# Points of the mask for each of the locator's cells, and binary places in a corner that is drawn on it.
_DETAIL, _SHIFT = 4, 4


def hidden_places(faces: Faces, cards: Array) -> Array:
    """A quad for each piece of face that lies beside one of the cards, and has room for the end of another."""
    step = faces.cell / _DETAIL
    mask = (cv2.resize(faces.logits, None, fx=_DETAIL, fy=_DETAIL) > Leftovers.LOG_ODDS).view(np.uint8)
    quads = scale_down(cards - faces.origin, step)
    for quad in (from_offsets(SQUARE * Leftovers.MARGIN, quads) * 2**_SHIFT).astype(np.int32):
        cv2.fillConvexPoly(mask, quad, (0,), shift=_SHIFT)
    # A sliver at the frame is no card, so the mask ends short of it.
    mask[[0, -1]], mask[:, [0, -1]] = 0, 0
    depths, lengths = cv2.distanceTransform(mask, cv2.DIST_L2, 3), np.hypot(*axes(quads)[0].T)
    places: list[Array] = []
    while len(places) < len(cards):
        _, depth, _, deepest = cv2.minMaxLoc(depths)
        if depth < Leftovers.DEPTH * lengths.min() + 0.5:
            break
        cv2.floodFill(mask, None, deepest, (2,))
        piece = mask == 2
        middle = np.argwhere(piece & (depths > depth / 2)).mean(axis=0)[::-1]
        apart = np.abs(offsets(middle[None], quads)[:, 0]).max(axis=1)
        nearest = apart.argmin()
        if apart[nearest] < Evidence.BESIDE and depth > Leftovers.DEPTH * lengths[nearest] + 0.5:
            # The end of a card that lies under the nearest one is nearer to it than a whole card could be.
            inwards = max(0, 2 - apart[nearest]) / apart[nearest]
            places.append(quads[nearest] + (middle - centres(quads[nearest])) * (1 - inwards))
        depths[piece], mask[piece] = 0, 0
    return (scale_up(stack(places), step) + faces.origin).astype(np.float32)
