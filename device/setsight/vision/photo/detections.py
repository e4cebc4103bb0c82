"""From many candidates to one answer: which cards are there, how sure each is, and what is left unexplained."""

from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import DECK, Card
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.geometry import area, axes, centres, contains, from_card, nearest_first, stack
from setsight.vision.order import reading_order
from setsight.vision.photo.assignment import assign_cards
from setsight.vision.photo.candidates import Candidate, coincide, corners_of, non_maximum_suppression
from setsight.vision.photo.confidence import (
    could_hide_a_symbol,
    doubt_misfits,
    off_centre,
    washed_out,
    with_exposure_doubt,
)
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
class Detection:
    card: Card
    corners: Quad
    confidence: float
    paper: Array | None = None


def decide(candidates: list[Candidate], blanks: Array, pyramid: Pyramid) -> tuple[list[Detection], list[Quad]]:
    """The cards in reading order, and the corners of what candidates like a card but cannot be read."""
    candidates = [candidate for candidate in candidates if candidate.cardlike > 0.5]
    sure = _sure(candidates)
    if (doubted := doubt_misfits(candidates, sure)) is not candidates:
        candidates, sure = doubted, _sure(doubted)
    plausible = _plausible([candidate for candidate in candidates if candidate.cardlike > 0.5], sure)
    best = non_maximum_suppression(
        [candidate for candidate in plausible if candidate.whole > 0.5 and candidate.confidence > _WORTH_NAMING]
    )[: len(DECK)]
    best = [best[index] for index in reading_order(corners_of(best))]

    indices, confidences = assign_cards(with_exposure_doubt(_pooled(best, plausible), best))
    confidences *= np.array([candidate.whole for candidate in best]) * (1 - washed_out(best))
    miscounted = could_hide_a_symbol(best, (pyramid.width, pyramid.height)) | off_centre(best, plausible)
    confidences[miscounted] *= _HIDDEN_SYMBOL_CONFIDENCE
    found = [
        Detection(DECK[i], candidate.corners, p, candidate.paper)
        for i, candidate, p in zip(indices, best, confidences.tolist(), strict=True)
    ]
    unread = _unexplained(plausible, best) + _blank_cards(blanks, sure, best, pyramid)
    return found, unread


def _sure(candidates: list[Candidate]) -> list[Candidate]:
    return non_maximum_suppression([candidate for candidate in candidates if candidate.confidence >= SURE])


def _plausible(candidates: list[Candidate], sure: list[Candidate]) -> list[Candidate]:
    """Cards on one table share a size, so a card printed on the box, or a chip of the floor, is none."""
    if not sure:
        return [
            candidate
            for candidate in candidates
            if candidate.cardlike > (_CARDLIKE_ALONE if candidate.edges_seen else _CARDLIKE_ALONE_WITHOUT_EDGES)
        ]
    scales = _relative_sizes(corners_of(candidates), sure)
    return [
        candidate
        for candidate, scale in zip(candidates, scales, strict=True)
        if scale > _TOO_SMALL
        and (scale < _TOO_LARGE or candidate.outlined or (candidate.whole > 0.5 and len(sure) < 3))
    ]


def _relative_sizes(quads: Array, sure: list[Candidate]) -> Array:
    cards = corners_of(sure)
    nearby = area(cards)[nearest_first(quads, cards)[:, :_NEIGHBOURS]]
    # The lower median: when in doubt, a thing counts as large enough.
    return np.sqrt(area(quads) / np.sort(nearby, axis=1)[:, (nearby.shape[1] - 1) // 2])


def _pooled(best: list[Candidate], candidates: list[Candidate]) -> Array:
    """Each card's attributes, averaged over its whole candidates, so that disagreement shows as doubt."""
    weights = coincide(best, candidates, 0.4) * np.array(
        [candidate.whole**2 * (candidate.whole > 0.3) for candidate in candidates]
    )
    attributes = np.array([candidate.attributes for candidate in candidates]).reshape(-1, 4, 3)
    return np.tensordot(weights / weights.sum(axis=1, keepdims=True), attributes, axes=1)


def _unexplained(candidates: list[Candidate], cards: list[Candidate]) -> list[Quad]:
    """Card-like crops that are centred on none of the cards that were read, and do not merely straddle them."""
    candidates = [candidate for candidate in candidates if candidate not in cards]
    if not candidates:
        return []
    read = corners_of(cards)
    on_card = np.any(contains(read, centres(stack([candidate.quad for candidate in candidates]))), axis=0)
    on_card |= contains(read, centres(corners_of(candidates)), 0.6).any(axis=0)
    for index in np.flatnonzero(~on_card):
        covered = contains(read, from_card(_SYMBOL_FIELD, candidates[index].corners), 1.1).any(axis=0)
        on_card[index] = np.mean(covered) >= _STRADDLING
    return [
        candidate.corners
        for candidate in non_maximum_suppression([candidates[index] for index in np.flatnonzero(~on_card)])
    ]


def _blank_cards(blanks: Array, sure: list[Candidate], cards: list[Candidate], pyramid: Pyramid) -> list[Quad]:
    """Outlines of a card's size, shape and white that show no ink: glare may have wiped it out."""
    if not sure or not len(blanks):
        return []
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(blanks))
    on_card = contains(corners_of(cards), centres(blanks)).any(axis=0)
    blanks = blanks[(np.abs(np.log(_relative_sizes(blanks, sure))) < 0.25) & (lengths < 2.6 * widths) & ~on_card]
    if not len(blanks):
        return []
    whiteness = paper_white(crop_cards(pyramid, blanks)) / np.median([candidate.paper for candidate in sure], axis=0)
    return list(blanks[whiteness.min(axis=1) > 0.85])
