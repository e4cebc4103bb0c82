"""From many looks to one answer: which cards are there, how sure each is, and what is left unexplained."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import DECK, Card, find_sets
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.cut_off import cut_off_cards
from setsight.vision.deck_rule import settle
from setsight.vision.doubts import could_hide_a_symbol, off_centre, washed_out, with_exposure_doubt
from setsight.vision.geometry import area, axes, centres, from_card, holds, nearest_first, stack
from setsight.vision.looks import Look, corners_of, distinct, same_place
from setsight.vision.misfits import doubt_misfits
from setsight.vision.order import reading_order
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE

# Below this, naming the card would be a guess; it is reported as unread.
_WORTH_NAMING = 0.35
# With no sure card to compare it with, a doubtful thing must be this card-like to count at all.
_CARDLIKE_ALONE, _CARDLIKE_ALONE_WITHOUT_EDGES = 0.97, 0.995
# Against the sure cards nearby, in length. Perspective changes neighbours by far less.
_TOO_SMALL, _TOO_LARGE = 0.55, 1.7
_NEIGHBOURS = 5
_HIDDEN_SYMBOL_CONFIDENCE = 0.6
# Points over where a card's symbols lie. With this share of them on other cards, no symbol of its own could show.
_SYMBOL_FIELD = np.array([(x, y) for x in np.linspace(-0.7, 0.7, 7) for y in np.linspace(-0.6, 0.6, 6)])
_STRADDLING = 0.8


@dataclass(frozen=True)
class Found:
    card: Card
    corners: Quad
    confidence: float


def decide(looks: list[Look], blanks: Array, pyramid: Pyramid) -> tuple[list[Found], list[Quad]]:
    """The cards in reading order, and the corners of what looks like a card but cannot be read."""
    looks = [look for look in looks if look.cardlike > 0.5]
    sure = _sure(looks)
    if (doubted := doubt_misfits(looks, sure)) is not looks:
        looks, sure = doubted, _sure(doubted)
    plausible = _plausible([look for look in looks if look.cardlike > 0.5], sure)
    best = distinct([look for look in plausible if look.whole > 0.5 and look.confidence > _WORTH_NAMING])[: len(DECK)]
    best = [best[index] for index in reading_order(corners_of(best))]

    indices, confidences = settle(with_exposure_doubt(_pooled(best, plausible), best))
    confidences *= np.array([look.whole for look in best]) * (1 - washed_out(best))
    miscounted = could_hide_a_symbol(best, (pyramid.width, pyramid.height)) | off_centre(best, plausible)
    confidences[miscounted] *= _HIDDEN_SYMBOL_CONFIDENCE
    found = [Found(DECK[i], look.corners, p) for i, look, p in zip(indices, best, confidences.tolist(), strict=True)]
    unread = _unexplained(plausible, best) + _blank_cards(blanks, sure, best, pyramid)
    all_sure = bool(found) and not unread and bool((confidences >= SURE).all())
    if all_sure and not find_sets(f.card for f in found):  # Only "no set" is false for want of a card.
        unread = list(cut_off_cards(pyramid, corners_of(best), np.array([look.paper for look in best])))
    return found, unread


def _sure(looks: list[Look]) -> list[Look]:
    return distinct([look for look in looks if look.confidence >= SURE])


def _plausible(looks: list[Look], sure: list[Look]) -> list[Look]:
    """Cards on one table share a size, so a card printed on the box, or a chip of the floor, is none."""
    if not sure:
        return [
            look
            for look in looks
            if look.cardlike > (_CARDLIKE_ALONE if look.edges_seen else _CARDLIKE_ALONE_WITHOUT_EDGES)
        ]
    scales = _relative_sizes(corners_of(looks), sure)
    return [
        look
        for look, scale in zip(looks, scales, strict=True)
        if scale > _TOO_SMALL and (scale < _TOO_LARGE or look.outlined or (look.whole > 0.5 and len(sure) < 3))
    ]


def _relative_sizes(quads: Array, sure: list[Look]) -> Array:
    cards = corners_of(sure)
    nearby = area(cards)[nearest_first(quads, cards)[:, :_NEIGHBOURS]]
    # The lower median: when in doubt, a thing counts as large enough.
    return np.sqrt(area(quads) / np.sort(nearby, axis=1)[:, (nearby.shape[1] - 1) // 2])


def _pooled(best: list[Look], looks: list[Look]) -> Array:
    """Each card's attributes, averaged over the looks that took it for whole, so that disagreement shows as doubt."""
    weights = same_place(best, looks, 0.4) * np.array([look.whole**2 * (look.whole > 0.3) for look in looks])
    attributes = np.array([look.attributes for look in looks]).reshape(-1, 4, 3)
    return np.tensordot(weights / weights.sum(axis=1, keepdims=True), attributes, axes=1)


def _unexplained(looks: list[Look], cards: list[Look]) -> list[Quad]:
    """Card-like crops that are centred on none of the cards that were read, and do not merely straddle them."""
    looks = [look for look in looks if look not in cards]
    if not looks:
        return []
    read = corners_of(cards)
    on_card = np.any(holds(read, centres(stack([look.quad for look in looks]))), axis=0)
    on_card |= holds(read, centres(corners_of(looks)), 0.6).any(axis=0)
    for index in np.flatnonzero(~on_card):
        covered = holds(read, from_card(_SYMBOL_FIELD, looks[index].corners), 1.1).any(axis=0)
        on_card[index] = np.mean(covered) >= _STRADDLING
    return [look.corners for look in distinct([looks[index] for index in np.flatnonzero(~on_card)])]


def _blank_cards(blanks: Array, sure: list[Look], cards: list[Look], pyramid: Pyramid) -> list[Quad]:
    """Outlines of a card's size, shape and white that show no ink: glare may have wiped it out."""
    if not sure or not len(blanks):
        return []
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(blanks))
    on_card = holds(corners_of(cards), centres(blanks)).any(axis=0)
    blanks = blanks[(np.abs(np.log(_relative_sizes(blanks, sure))) < 0.25) & (lengths < 2.6 * widths) & ~on_card]
    if not len(blanks):
        return []
    whiteness = paper_white(crop_cards(pyramid, blanks)) / np.median([look.paper for look in sure], axis=0)
    return list(blanks[whiteness.min(axis=1) > 0.85])
