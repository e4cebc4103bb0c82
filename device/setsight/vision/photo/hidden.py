"""Finds the cards that are too well hidden for either network to be sure of them."""

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.vision.classifier import Classifier
from setsight.vision.geometry import SQUARE, axes, centres, contains, from_offsets, offsets, sample, stack
from setsight.vision.photo.candidates import Candidates, hidden_candidates
from setsight.vision.photo.locator import PLAYING_CARD, Faces, Located, Sighting, first_at_each_place
from setsight.vision.photo.thresholds import Hidden, Light, Locating
from setsight.vision.pyramid import Pyramid, scale_down, scale_up

# Points of the mask for each of the locator's cells, and binary places in a corner that is drawn on it.
_DETAIL, _SHIFT = 3, 4
# In card coordinates: a card's ends, all over it, and just outside it.
_ENDS = np.array([(-0.8, 0), (0.8, 0)])
_WITHIN = np.array([(x, y) for x in (-0.6, 0, 0.6) for y in (-0.5, 0, 0.5)])
_AROUND = np.vstack([1.1 * SQUARE, [(-1.12, 0), (1.12, 0), (0, -1.15), (0, 1.15)]])


def hidden_cards(seen: Sighting, cards: Array, pyramid: Pyramid, classifier: Classifier) -> list[Candidates]:
    """By three signs, of which each looks only where the cards and the earlier signs account for nothing."""
    places = seen.cards[seen.cards.kinds[:, PLAYING_CARD] < 0.5]
    found = []
    if len((faint := _faint_places(places, cards, pyramid)).quads):
        looks = hidden_candidates(pyramid, faint.quads, classifier)
        found.append(looks[faint.scores * faint.hidden * looks.cardlike > Hidden.CHANCE])
        cards = np.concatenate([cards, found[0].quads])
    ends = leftover_places(seen.faces, cards)
    gaps = covered_places(centres(places.quads), np.concatenate([cards, ends]), pyramid)
    if len(ends) or len(gaps):
        found.append(hidden_candidates(pyramid, np.concatenate([ends, gaps]), classifier))
    return found


def _faint_places(places: Located, cards: Array, pyramid: Pyramid) -> Located:
    """Those that the locator takes for hidden cards, if they lie beside a card and have an end that none covers."""
    places = places[(places.scores > Locating.POSSIBLE) & (places.scores * places.hidden > Hidden.CHANCE)]
    if not len(places.quads):
        return places
    quads, middles = places.quads, centres(places.quads)
    ends = from_offsets(_ENDS, quads)
    covered = np.all(contains(cards, ends.reshape(-1, 2)).any(axis=0).reshape(-1, 2), axis=1)
    reach = np.abs(offsets(middles, cards)).max(axis=2).min(axis=0, initial=np.inf)
    beside = (reach > Locating.SAME_CARD) & (reach < Hidden.BESIDE)
    # Anything pale at the frame looks like the end of a card.
    return places[beside & ~covered & ~pyramid.is_outside(from_offsets(_WITHIN, quads)).any(axis=1)]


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
        if not depth > Hidden.DEPTH * lengths.min() + 0.5:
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
    table, around = (sample(pyramid.picture, from_offsets(_AROUND, quads)) for quads in (cards, places))
    # Light is uneven and cloths have patterns, so it is enough that some of the table looks alike.
    unlike = np.sort(_difference(colors, table.reshape(-1, 3)))[:, int(Hidden.SOME_TABLE * table.size / 3)]
    # A card that lies face down ends where the gap does, and a hand goes on.
    goes_on = np.mean(_difference(colors, around) < Hidden.UNLIKE, axis=1) > 1 / 3
    places = places[(is_gap & goes_on & (unlike > Hidden.UNLIKE)) | (is_burnt & (unlike > 0))]
    return places[first_at_each_place(places)]


def _difference(colors: Array, others: Array) -> Array:
    """Between each colour (rows) and the others, in the channel that differs most."""
    black = np.float32(Hidden.BLACK)
    return np.asarray(np.abs(np.log((colors[:, None] + black) / (others + black))).max(axis=2))
