"""Lowers a card's confidence for reasons that its own crop does not show."""

from dataclasses import replace

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES
from setsight.game.card import COLOR, FILL
from setsight.vision.geometry import (
    CARD_ASPECT,
    SQUARE,
    axes,
    contains,
    from_card,
    nearest_first,
)
from setsight.vision.photo.candidates import Candidate, corners_of
from setsight.vision.photo.thresholds import Confidence

_STRIPED, _OPEN = (ATTRIBUTES["fill"].index(fill) for fill in ("striped", "open"))
_RED, _PURPLE = (ATTRIBUTES["color"].index(color) for color in ("red", "purple"))


def with_palette_doubt(candidate: Candidate) -> Candidate:
    """A palette spends its colours on the table, and may give thin ink any hue."""
    attributes = candidate.attributes.copy()
    softened = attributes[COLOR] ** (1 / Confidence.PALETTE_TEMPERATURE)
    attributes[COLOR] = softened / softened.sum()
    return replace(candidate, attributes=attributes)


def with_exposure_doubt(attributes: Array, cards: list[Candidate]) -> Array:
    """Clipped paper hides the light's colour, so purple passes for red. Paper burnt white takes stripes with it."""
    clipped = np.reshape([one.paper for one in cards], (-1, 3)) >= Confidence.BURNT_OUT
    odds = attributes.copy()
    for rows, attribute, seen, hidden, factor in (
        (clipped.any(axis=1), COLOR, _RED, _PURPLE, Confidence.PURPLE_WHEN_CLIPPED),
        (clipped.all(axis=1), FILL, _OPEN, _STRIPED, Confidence.STRIPED_WHEN_BURNT),
    ):
        chances = odds[rows, attribute]
        # No further than even odds: a doubt must not make a card surely another.
        raised = np.minimum(factor * chances[:, hidden], chances[:, seen])
        odds[rows, attribute, hidden] = np.maximum(chances[:, hidden], raised)
    return odds / odds.sum(axis=2, keepdims=True)


def could_hide_a_symbol(cards: list[Candidate], size: tuple[int, int]) -> Array:
    """Whether the place of one more symbol lies outside the picture, so that the count proves nothing."""
    hidden = np.zeros(len(cards), bool)
    for index, candidate in enumerate(cards):
        if not candidate.outlined:
            reach = Confidence.NEXT_SYMBOL[candidate.number - 1]
            places = from_card(np.array([(-reach, 0), (reach, 0)]), candidate.quad)
            hidden[index] = ((places < 0) | (places > size)).any()
    return hidden


def could_be_under_another(cards: list[Candidate]) -> Array:
    """Whether the place of one more symbol lies within another card. White on white, the seam may not show."""
    hidden, quads = np.zeros(len(cards), bool), corners_of(cards)
    for index, candidate in enumerate(cards):
        if not candidate.outlined and candidate.number < 3:
            reach = Confidence.NEXT_SYMBOL[candidate.number - 1]
            tips = from_card(SQUARE[[0, 3, 1, 2]] * (reach, Confidence.SYMBOL_END), candidate.corners)
            hidden[index] = contains(np.delete(quads, index, axis=0), tips).reshape(-1, 2, 2).all(axis=2).any()
    return hidden


def doubt_misfits(candidates: list[Candidate], sure: list[Candidate]) -> list[Candidate]:
    """Lowers the odds of candidates that show no edge, and are stretched or skewed beside the `sure` cards.

    A petal or a polka dot can pass for a symbol, but the card that it implies seldom has its neighbours' form.
    """
    trusted = [one for one in sure if one.outlined or one.number > 1]
    suspects = [one for one in candidates if not one.outlined and one not in trusted]
    if len(trusted) < Confidence.NEIGHBOURS or not suspects:
        return candidates
    stretches = stretch(corners_of(suspects), corners_of(trusted))
    doubted = {one: _doubted(one, amount) for one, amount in zip(suspects, stretches.tolist(), strict=True)}
    return [doubted.get(one, one) for one in candidates]


def stretch(quads: Array, cards: Array) -> Array:
    """How far each quad is from being one of its nearest cards, turned. Perspective cancels out."""
    nearest = nearest_first(quads, cards)[:, : Confidence.NEIGHBOURS]
    own, theirs = (np.stack(axes(some), axis=-1) / (CARD_ASPECT, 1) for some in (quads, cards))
    scales = np.linalg.svd(np.linalg.pinv(theirs)[nearest] @ own[:, None], compute_uv=False)
    return np.median(np.abs(np.log(scales + 1e-6)).max(axis=2), axis=1)


def _doubted(candidate: Candidate, stretched: float) -> Candidate:
    most = Confidence.MOST_LOST_IF_WHOLE if candidate.whole > 0.5 else Confidence.MOST_LOST_IF_PART
    least = Confidence.LEAST_LOST_IF_LONE if candidate.whole > 0.5 and candidate.number == 1 else 0
    odds_kept = 10 ** -min(max(Confidence.STEEPNESS * (stretched - Confidence.USUAL_STRETCH), least), most)
    kept = odds_kept / (odds_kept * candidate.cardlike + 1 - candidate.cardlike)
    return replace(
        candidate,
        whole=candidate.whole * kept,
        cardlike=candidate.cardlike * kept,
        confidence=candidate.confidence * kept,
    )
