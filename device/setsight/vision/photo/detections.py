"""From many candidates to one answer: which cards are there, how sure each is, and what is left unexplained."""

from dataclasses import dataclass, replace

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import DECK, Card
from setsight.vision.crop import crop_cards
from setsight.vision.focus import is_blurred
from setsight.vision.geometry import area, centres, contains, from_card, nearest_first, stack
from setsight.vision.model import CLEAR, COVERED, GLARE, OTHER_GAME, SHADOW, VIEWS
from setsight.vision.order import reading_order
from setsight.vision.photo.assignment import assign_cards, find_duplicates
from setsight.vision.photo.candidates import Candidate, coincide, corners_of, non_maximum_suppression
from setsight.vision.photo.confidence import (
    could_be_under_another,
    could_hide_a_symbol,
    doubt_misfits,
    with_exposure_doubt,
)
from setsight.vision.photo.inks import with_board_colors
from setsight.vision.photo.thresholds import Filter
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import SURE, Doubt, attribute_losses, weightiest
from setsight.vision.stages import note_stage

# Points over where a card's symbols lie.
_SYMBOL_FIELD = np.array([(x, y) for x in np.linspace(-0.7, 0.7, 7) for y in np.linspace(-0.6, 0.6, 6)])
_ENDS = np.array([(-0.8, 0), (0.8, 0)])


@dataclass(frozen=True)
class Detection:
    card: Card
    corners: Quad
    confidence: float
    paper: Array | None = None
    doubts: tuple[Doubt, ...] = ()
    other_game: float = 0
    """The probability of that view. A taught model gives it to a standard card."""


def decide(candidates: list[Candidate], hidden: Array, pyramid: Pyramid) -> tuple[list[Detection], list[Quad]]:
    """The cards in reading order, and the corners of what looks like a card but cannot be read.

    `hidden` are places where a card lies although its ink may not show, the likeliest first.
    """
    note_stage("candidates", pyramid.picture, (one.quad for one in candidates), candidates)
    candidates = _outside_other_games(candidates)
    sure = _sure(candidates)
    if (doubted := doubt_misfits(candidates, sure)) is not candidates:
        candidates, sure = doubted, _sure(doubted)
    plausible = _plausible([one for one in candidates if one.cardlike > 0.5], sure)
    nameable = [one for one in plausible if one.nameable]
    best = non_maximum_suppression(nameable)[: len(DECK)]
    best = [best[index] for index in reading_order(corners_of(best))]

    note_stage("best candidates", pyramid.picture, (one.corners for one in best), best)
    unread = _unexplained(plausible, best)
    for quad in hidden:
        is_known = contains(stack(unread), centres(quad[None]), Filter.SAME_UNREAD).any()
        if not is_known and not _is_accounted_for(quad, corners_of(best)):
            unread.append(quad)
    return _named(best, plausible, pyramid), unread


def _outside_other_games(candidates: list[Candidate]) -> list[Candidate]:
    """The card-like ones, less the pips of playing cards: close up, a pip is a red diamond on white."""
    others = stack([one.quad for one in candidates if one.edges_seen and one.view[OTHER_GAME] > Filter.OTHER_GAME])
    if sum(one.outlined or one.number > 1 for one in _sure(candidates)) >= 3:
        others = stack([])  # Pips are too small beside real cards, and two cards run together can look like a six.
    cardlike = [one for one in candidates if one.cardlike > 0.5]
    quads = stack([one.quad for one in cardlike])
    within = contains(others, centres(quads)) & (area(others)[:, None] > area(quads))
    return [one for one, pip in zip(cardlike, np.any(within, axis=0).tolist(), strict=True) if one.outlined or not pip]


def _named(best: list[Candidate], plausible: list[Candidate], pyramid: Pyramid) -> list[Detection]:
    """A card for each of the best candidates, with its confidence once each doubt rule has been applied."""
    best = _pooled(best, plausible)
    pooled = with_board_colors(np.reshape([one.attributes for one in best], (-1, 4, 3)), corners_of(best), pyramid)
    weighed = with_exposure_doubt(pooled, best)
    indices, confidences = assign_cards(weighed)
    cut_off, covered = could_hide_a_symbol(best, (pyramid.width, pyramid.height)), could_be_under_another(best)
    confidences *= np.array([one.whole * one.view[CLEAR] for one in best])
    confidences[cut_off | covered] *= Filter.HIDDEN_SYMBOL_CONFIDENCE
    twins, found = find_duplicates(weighed), []
    for at, (one, confidence) in enumerate(zip(best, confidences.tolist(), strict=True)):
        card, doubts = DECK[indices[at]], tuple[Doubt, ...]()
        if confidence < SURE:
            card = twins.get(at, card)  # A duplicate keeps the name that it shows: it may be from another deck.
            hidden = 1 - Filter.HIDDEN_SYMBOL_CONFIDENCE
            losses = _losses(one, attribute_losses(pooled[at], card), pyramid)
            losses[Doubt.CUT_OFF] += hidden * cut_off[at]
            losses[Doubt.COVERED] += hidden * covered[at]
            losses[Doubt.OVER_EXPOSED] += np.abs(weighed[at] - pooled[at]).max()
            losses[Doubt.DUPLICATE] += (at in twins) * (1 - confidence)
            doubts = weightiest(losses)
        found.append(Detection(card, one.corners, confidence, one.paper, doubts, float(one.view[OTHER_GAME])))
    return found


def _losses(one: Candidate, of_attributes: dict[Doubt, float], pyramid: Pyramid) -> dict[Doubt, float]:
    """What the classifier's own doubts cost, each put down to its likeliest cause."""
    hidden = _hidden_by(one, pyramid)
    losses = dict.fromkeys(Doubt, 0.0) | hidden
    if sum(hidden.values()) > 0.5:
        return losses  # What is hidden makes every attribute a guess, so it alone is the reason.
    if is_blurred(crop_cards(pyramid, one.corners[None])[0]):
        losses[Doubt.BLURRED] = max(of_attributes.values())
    return losses | of_attributes | {Doubt.NOT_A_CARD: 1 - one.cardlike}


def _hidden_by(one: Candidate, pyramid: Pyramid) -> dict[Doubt, float]:
    """The chance of each way that part of the card may be out of sight."""
    at_border = ((one.corners < 0) | (one.corners > (pyramid.width, pyramid.height))).any()
    covered = one.view[COVERED] + (one.cardlike - one.whole) * one.view[CLEAR]
    cover = Doubt.CUT_OFF if at_border else Doubt.COVERED
    return {cover: covered, Doubt.GLARE: one.view[GLARE], Doubt.SHADOW: one.view[SHADOW]}


def explain_unread(quad: Quad, candidates: list[Candidate], pyramid: Pyramid) -> tuple[Doubt, ...]:
    """Why something that `decide` left unread is so."""
    one = next(one for one in candidates if np.array_equal(quad, one.quad) or np.array_equal(quad, one.corners))
    return weightiest(_losses(one, attribute_losses(one.attributes, one.card), pyramid))


def _sure(candidates: list[Candidate]) -> list[Candidate]:
    return non_maximum_suppression([one for one in candidates if one.confidence >= SURE])


def _plausible(candidates: list[Candidate], sure: list[Candidate]) -> list[Candidate]:
    """Cards on one table share a size, so a card printed on the box, or a chip of the floor, is none."""
    if not sure:
        least = {True: Filter.CARDLIKE_ALONE, False: Filter.CARDLIKE_ALONE_WITHOUT_EDGES}
        return [one for one in candidates if one.cardlike > least[one.edges_seen]]
    scales = _relative_sizes(corners_of(candidates), sure)
    return [
        one
        for one, scale in zip(candidates, scales, strict=True)
        if scale > Filter.TOO_SMALL
        and (scale < Filter.TOO_LARGE or one.outlined or (one.whole > 0.5 and len(sure) < 3))
    ]


def _relative_sizes(quads: Array, sure: list[Candidate]) -> Array:
    cards = corners_of(sure)
    nearby = area(cards)[nearest_first(quads, cards)[:, : Filter.CARDS_COMPARED]]
    # The lower median: when in doubt, a thing counts as large enough.
    return np.sqrt(area(quads) / np.sort(nearby, axis=1)[:, (nearby.shape[1] - 1) // 2])


def _pooled(best: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """Each with its attributes and view averaged over its whole candidates, so that disagreement shows as doubt."""
    wholeness = np.array([one.whole**2 * (one.whole > Filter.POOLED_WHOLE) for one in candidates])
    weights = coincide(best, candidates, Filter.POOLED_REACH) * wholeness
    weights = weights / weights.sum(axis=1, keepdims=True)
    attributes = np.tensordot(weights, np.reshape([one.attributes for one in candidates], (-1, 4, 3)), axes=1)
    views = weights @ np.reshape([one.view for one in candidates], (-1, len(VIEWS)))
    return [replace(one, attributes=attributes[at], view=views[at]) for at, one in enumerate(best)]


def _unexplained(candidates: list[Candidate], cards: list[Candidate]) -> list[Quad]:
    """Card-like crops that are centred on none of the cards that were read, and do not merely straddle them."""
    candidates = [one for one in candidates if one not in cards]
    if not candidates:
        return []
    read = corners_of(cards)
    on_card = np.any(contains(read, centres(stack([one.quad for one in candidates]))), axis=0)
    on_card |= contains(read, centres(corners_of(candidates)), 0.6).any(axis=0)
    for index in np.flatnonzero(~on_card):
        covered = contains(read, from_card(_SYMBOL_FIELD, candidates[index].corners), 1.1).any(axis=0)
        on_card[index] = np.mean(covered) >= Filter.STRADDLING
    return [one.corners for one in non_maximum_suppression([candidates[index] for index in np.flatnonzero(~on_card)])]


def _is_accounted_for(hidden: Quad, cards: Array) -> bool:
    """A covered card's middle may lie under its cover, so its ends tell."""
    under_cards = contains(cards, from_card(_ENDS, hidden), 1.1).any(axis=0).all()
    return bool(under_cards or contains(cards, centres(hidden[None]), Filter.POOLED_REACH).any())
