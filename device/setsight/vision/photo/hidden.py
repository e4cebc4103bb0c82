"""Finds the cards that are too well hidden for either network to be sure of them."""

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.vision.geometry import SQUARE, axes, centres, from_offsets, offsets, sample, stack
from setsight.vision.photo.locator import Faces, first_at_each_place
from setsight.vision.photo.thresholds import Hidden, Light
from setsight.vision.pyramid import Pyramid, scale_down, scale_up

# Points of the mask for each of the locator's cells, and binary places in a corner that is drawn on it.
_DETAIL, _SHIFT = 3, 4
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
        if apart[nearest] < Hidden.BESIDE and depth > Hidden.DEPTH * lengths[nearest] + 0.5:
            # The end of a card that lies under the nearest one is nearer to it than a whole card could be.
            inwards = max(0, 2 - apart[nearest]) / apart[nearest]
            places.append(quads[nearest] + (middle - centres(quads[nearest])) * (1 - inwards))
        depths[piece], mask[piece] = 0, 0
    return (scale_up(stack(places), step) + faces.origin).astype(np.float32)


def covered_places(peaks: Array, cards: Array, pyramid: Pyramid) -> Array:
    """A quad at each of the locator's faint peaks that lies beside a card, and shows something other than the table.

    Beside the cards lie boxes and books too, so it must be a gap in a row and in a column, or be burnt white by glare.
    """
    apart = np.abs(offsets(peaks, cards))
    reach = np.maximum(apart[..., 0], apart[..., 1])
    beside = reach < Hidden.BESIDE
    if not (vacant := beside.any(axis=0) & (reach > Hidden.VACANT).all(axis=0)).any():
        return cards[:0]
    nearest = cards[reach[:, vacant].argmin(axis=0)]
    places = (nearest + (peaks[vacant] - centres(nearest))[:, None]).astype(np.float32)
    colors = np.sort(sample(pyramid.picture, from_offsets(_WITHIN, places)), axis=1)[:, len(_WITHIN) // 2]
    is_gap = np.all(((apart < Hidden.IN_LINE) & beside[..., None])[:, vacant].any(axis=0), axis=1)
    is_burnt = colors.min(axis=1) > Light.PURE_WHITE
    if not (is_gap | is_burnt).any():
        return cards[:0]
    table = sample(pyramid.picture, from_offsets(_AROUND, cards)).reshape(-1, 3)
    black = np.float32(Hidden.BLACK)
    apart = np.abs(np.log((colors[:, None] + black) / (table + black))).max(axis=2)
    # Light is uneven and cloths have patterns, so it is enough that some of the table looks alike.
    unlike = np.sort(apart)[:, int(Hidden.SOME_TABLE * len(table))]
    places = places[(is_gap & (unlike > Hidden.UNLIKE)) | (is_burnt & (unlike > 0))]
    return places[first_at_each_place(places)]
