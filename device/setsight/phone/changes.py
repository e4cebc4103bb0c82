"""Compares pictures of one game, to see what a tap did. It knows nothing of how any app draws."""

import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import Card
from setsight.phone.board import ScreenBoard, ScreenCard
from setsight.phone.link import Point

# A card and a margin around it, where a shadow or a glow falls, are compared in this many cells each way.
_CELLS, _MARGIN_CELLS = 60, 5
_INSIDE, _MIDDLE = slice(_MARGIN_CELLS, -_MARGIN_CELLS), slice(_CELLS // 4, -_CELLS // 4)
# By the direction, across and down, in which each lies.
_SIDES = {
    (0, -1): (slice(_MARGIN_CELLS), _MIDDLE),
    (0, 1): (slice(-_MARGIN_CELLS, None), _MIDDLE),
    (-1, 0): (_MIDDLE, slice(_MARGIN_CELLS)),
    (1, 0): (_MIDDLE, slice(-_MARGIN_CELLS, None)),
}
# Out of 255. Other cards that change by more have been nudged by a border, which is no noise.
_MOST_NOISE = 12
# Out of 255. So much is a change even where the noise has not been measured.
_PLAIN_CHANGE = 12
# A change must cover this many cells, so that a speck of the video's noise is none.
_LEAST_CELLS = 8
# The rest of the screen is compared at this many pixels, whichever way up it is. Levels are out of 255.
_WORKING_AREA, _CHANGED, _LEAST_PIXELS = 540 * 1200, 40, 4
# As shares of the screen: Android's status bar, how far a pressed button reaches, and the width of a clock's digits.
_STATUS_BAR, _BUTTON_REACH, _CLOCK_REACH = 0.04, (0.12, 0.04), 0.03


def card_change(before: ScreenBoard, after: ScreenBoard, place: ScreenCard, touched: Collection[Card]) -> float:
    """How much more a card of `before` has changed than the cards that were not `touched`, out of 255."""
    shift = after.shift_from(before)
    others = [other for other in before.places if other.card not in touched and after.find(other.card)]
    noise = np.median([_change(before, after, other, shift) for other in others[:5]]) if others else 0
    neighbours = [other for other in before.places if other.card in touched and other.card != place.card]
    return _change(before, after, place, shift, neighbours) - 2 * min(float(noise), _MOST_NOISE)


def any_card_changed(before: ScreenBoard, after: ScreenBoard) -> bool:
    changes = (_change(before, after, place, 0) for place in after.places)
    return before.cards != after.cards or any(change > _PLAIN_CHANGE for change in changes)


def _change(
    before: ScreenBoard, after: ScreenBoard, place: ScreenCard, shift: float, touched: Sequence[ScreenCard] = ()
) -> float:
    difference = cv2.absdiff(_cells(before.pixels, place, 0), _cells(after.pixels, place, shift)).max(axis=2)
    # A neighbour's frame or glow reaches the side that faces it. The card's own shadow shows on two at least.
    sides = sorted(
        _peak(difference[side])
        for (across, down), side in _SIDES.items()
        if not any(other.holds((place.x + across * place.width, place.y + down * place.height)) for other in touched)
    )
    return max(_peak(difference[_INSIDE, _INSIDE]), [0.0, *sides][-2 if len(sides) == len(_SIDES) else -1])


def _peak(difference: Array) -> float:
    return float(np.partition(difference, -_LEAST_CELLS, axis=None)[-_LEAST_CELLS])


def _cells(pixels: Pixels, place: ScreenCard, shift: float) -> Pixels:
    height, width = pixels.shape[:2]
    grown = _CELLS / (_CELLS - 2 * _MARGIN_CELLS)
    size = round(place.width * width * grown), round(place.height * height * grown)
    piece = cv2.getRectSubPix(pixels, size, (place.x * width, (place.y + shift) * height))
    return np.asarray(cv2.resize(piece, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA), np.uint8)


def changed_for_good(before: ScreenBoard, later: Sequence[ScreenBoard], pressed: Collection[Point] = ()) -> bool:
    """Whether something beside the cards, such as a score, has changed and then stayed so.

    `later` must span over a second, so that a clock shows itself by ticking.
    """
    first, *rest = (_reduced(board.pixels, before.pixels) for board in (before, *later))
    changed = _differing(first, rest[-1])
    ticking = np.any([_differing(picture, rest[-1]) for picture in rest], axis=0)
    height, width = changed.shape
    ignored = [(place.x, place.y, 0.65 * place.width, 0.65 * place.height) for place in before.places]
    ignored += [(0.5, 0, 0.5, _STATUS_BAR), *((*point, *_BUTTON_REACH) for point in pressed)]
    for x, y, across, down in ignored:
        rows = slice(max(0, round((y - down) * height)), round((y + down) * height))
        changed[rows, max(0, round((x - across) * width)) : round((x + across) * width)] = False
    reach = np.ones((3, round(_CLOCK_REACH * width)), np.uint8)
    labels = cv2.connectedComponents(cv2.dilate((changed | ticking).astype(np.uint8), reach))[1]
    return int(np.count_nonzero(changed & ~np.isin(labels, labels[ticking]))) >= _LEAST_PIXELS


def _reduced(pixels: Pixels, like: Pixels) -> Pixels:
    height, width = like.shape[:2]
    scale = math.sqrt(_WORKING_AREA / (width * height))
    size = round(width * scale), round(height * scale)
    return np.asarray(cv2.GaussianBlur(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), (3, 3), 0), np.uint8)


def _differing(first: Pixels, second: Pixels) -> Array:
    return np.asarray(cv2.absdiff(first, second).max(axis=2) > _CHANGED)
