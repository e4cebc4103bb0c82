"""From many candidates to one answer: which cards are there, how sure each is, and what is left unexplained."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import DECK, Card
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.focus import is_blurred
from setsight.vision.geometry import area, axes, centres, contains, from_card, nearest_first, stack
from setsight.vision.model import CLEAR, COVERED, GLARE, OTHER_GAME, SHADOW
from setsight.vision.order import reading_order
from setsight.vision.photo.assignment import assign_cards, find_duplicates
from setsight.vision.photo.candidates import Candidate, coincide, corners_of, non_maximum_suppression
from setsight.vision.photo.confidence import (
    could_be_under_another,
    could_hide_a_symbol,
    doubt_misfits,
    off_centre,
    washed_out,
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


def decide(
    candidates: list[Candidate], blanks: Array, pyramid: Pyramid, hidden: Sequence[Candidate] = ()
) -> tuple[list[Detection], list[Quad]]:
    """The cards in reading order, and the corners of what looks like a card but cannot be read."""
    note_stage("candidates", pyramid.picture, (one.quad for one in candidates), candidates)
    candidates = _outside_other_games(candidates)
    sure = _sure(candidates)
    if (doubted := doubt_misfits(candidates, sure)) is not candidates:
        candidates, sure = doubted, _sure(doubted)
    plausible = _plausible([one for one in candidates if one.cardlike > 0.5], sure)
    nameable = [one for one in plausible if one.whole > 0.5 and one.legible > Filter.WORTH_NAMING]
    best = non_maximum_suppression(nameable)[: len(DECK)]
    best = [best[index] for index in reading_order(corners_of(best))]

    note_stage("best candidates", pyramid.picture, (one.corners for one in best), best)
    unread = _unexplained(plausible, best) + _blank_cards(blanks, sure, best, pyramid)
    for one in sorted(hidden, key=lambda one: -one.cardlike):
        # A covered card's middle lies under its cover, so it is accounted for only if both its ends are.
        explained = contains(corners_of(best), from_card(_ENDS, one.quad), 1.1).any(axis=0).all()
        if not explained and not contains(stack(unread), centres(one.quad[None])).any():
            if not contains(corners_of(best), centres(one.quad[None]), Filter.POOLED_REACH).any():
                unread.append(one.quad)
    return _named(best, plausible, pyramid), unread


def _outside_other_games(candidates: list[Candidate]) -> list[Candidate]:
    """The card-like ones, less the pips of playing cards: close up, a pip is a red diamond on white."""
    others = stack([one.quad for one in candidates if one.edges_seen and one.view[OTHER_GAME] > Filter.OTHER_GAME])
    if sum(one.outlined or one.number > 1 for one in _sure(candidates)) >= 3:
        others = stack([])  # Pips are too small beside real cards, and two cards run together can look like a six.
    cardlike = [one for one in candidates if one.cardlike > 0.5]
    quads = stack([one.quad for one in cardlike])
    within = contains(others, centres(quads)) & (area(others)[:, None] > area(quads))
    return [one for one, pip in zip(cardlike, within.any(axis=0), strict=True) if one.outlined or not pip]


def _named(best: list[Candidate], plausible: list[Candidate], pyramid: Pyramid) -> list[Detection]:
    """A card for each of the best candidates, with its confidence once each doubt rule has been applied."""
    pooled = with_board_colors(_pooled(best, plausible), corners_of(best), pyramid)
    weighed = with_exposure_doubt(pooled, best)
    indices, confidences = assign_cards(weighed)
    washed = washed_out(best)
    cut_off, shifted = could_hide_a_symbol(best, (pyramid.width, pyramid.height)), off_centre(best, plausible)
    confidences *= np.array([one.whole * one.view[CLEAR] for one in best]) * (1 - washed)
    covered = could_be_under_another(best)
    confidences[cut_off | shifted | covered] *= Filter.HIDDEN_SYMBOL_CONFIDENCE
    twins, found = find_duplicates(weighed), []
    for at, (one, confidence) in enumerate(zip(best, confidences.tolist(), strict=True)):
        card, doubts = DECK[indices[at]], tuple[Doubt, ...]()
        if confidence < SURE:
            card = twins.get(at, card)  # A duplicate keeps the name that it shows: it may be from another deck.
            hidden = 1 - Filter.HIDDEN_SYMBOL_CONFIDENCE
            losses = _losses(one, attribute_losses(pooled[at], card), pyramid)
            losses[Doubt.CUT_OFF] += hidden * cut_off[at]
            losses[Doubt.COVERED] += hidden * covered[at]
            losses[Doubt.GLARE] += hidden * shifted[at]
            losses[Doubt.OVER_EXPOSED] += washed[at] + np.abs(weighed[at] - pooled[at]).max()
            losses[Doubt.DUPLICATE] += (at in twins) * (1 - confidence)
            doubts = weightiest(losses)
        found.append(Detection(card, one.corners, confidence, one.paper, doubts))
    return found


def _losses(one: Candidate, of_attributes: dict[Doubt, float], pyramid: Pyramid) -> dict[Doubt, float]:
    """What the classifier's own doubts cost, each put down to its likeliest cause."""
    losses = dict.fromkeys(Doubt, 0.0) | of_attributes | {Doubt.NOT_A_CARD: 1 - one.cardlike}
    losses |= _hidden_by(one, pyramid)
    if is_blurred(crop_cards(pyramid, one.corners[None])[0]):
        losses[Doubt.BLURRED] = max(of_attributes.values())
    return losses


def _hidden_by(one: Candidate, pyramid: Pyramid) -> dict[Doubt, float]:
    """The chance of each way that part of the card may be out of sight."""
    at_border = ((one.corners < 0) | (one.corners > (pyramid.width, pyramid.height))).any()
    covered = one.view[COVERED] + (one.cardlike - one.whole) * one.view[CLEAR]
    cover = Doubt.CUT_OFF if at_border else Doubt.COVERED
    return {cover: covered, Doubt.GLARE: one.view[GLARE], Doubt.SHADOW: one.view[SHADOW]}


def explain_unread(quad: Quad, candidates: list[Candidate], pyramid: Pyramid) -> tuple[Doubt, ...]:
    """Why something that `decide` left unread is so."""
    for one in candidates:
        if quad is one.corners or quad is one.quad:
            losses = _losses(one, attribute_losses(one.attributes, one.card), pyramid)
            hidden = _hidden_by(one, pyramid)
            # What is hidden makes every attribute a guess, so it alone is the reason.
            return weightiest(hidden if sum(hidden.values()) > 0.5 else losses)
    return (Doubt.GLARE,)  # A blank card.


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


def _pooled(best: list[Candidate], candidates: list[Candidate]) -> Array:
    """Each card's attributes, averaged over its whole candidates, so that disagreement shows as doubt."""
    wholeness = np.array([one.whole**2 * (one.whole > Filter.POOLED_WHOLE) for one in candidates])
    weights = coincide(best, candidates, Filter.POOLED_REACH) * wholeness
    attributes = np.array([one.attributes for one in candidates]).reshape(-1, 4, 3)
    return np.tensordot(weights / weights.sum(axis=1, keepdims=True), attributes, axes=1)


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


def _blank_cards(blanks: Array, sure: list[Candidate], cards: list[Candidate], pyramid: Pyramid) -> list[Quad]:
    """Outlines of a card's size, shape and white that show no ink: glare may have wiped it out."""
    if not sure or not len(blanks):
        return []
    lengths, widths = (np.linalg.norm(axis, axis=1) for axis in axes(blanks))
    on_card = contains(corners_of(cards), centres(blanks)).any(axis=0)
    shaped = lengths < Filter.BLANK_ASPECT * widths
    blanks = blanks[(np.abs(np.log(_relative_sizes(blanks, sure))) < Filter.BLANK_SIZE) & shaped & ~on_card]
    if not len(blanks):
        return []
    whiteness = paper_white(crop_cards(pyramid, blanks)) / np.median([one.paper for one in sure], axis=0)
    return list(blanks[whiteness.min(axis=1) > Filter.BLANK_WHITE])
