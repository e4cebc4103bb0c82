"""Reasons to distrust a card that its own crop does not show."""

from dataclasses import replace

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES
from setsight.vision.geometry import area, centres, from_card, offsets, stack
from setsight.vision.looks import Look, corners_of

_COLOR, _FILL = (list(ATTRIBUTES).index(name) for name in ("color", "fill"))
_STRIPED, _OPEN = (ATTRIBUTES["fill"].index(fill) for fill in ("striped", "open"))
_RED, _PURPLE = (ATTRIBUTES["color"].index(color) for color in ("red", "purple"))
# In card coordinates, for 1, 2 and 3 symbols: the middle of one more, or the last one's own middle.
_NEXT_SYMBOL = (0.55, 0.8, 0.55)
# Factors on the network's odds, for what it cannot see in a crop.
_PURPLE_WHEN_CLIPPED, _STRIPED_WHEN_BURNT = 30, 10
_BURNT_OUT = 252
_STRIPES_LOST_WHEN_BURNT = 0.02
_PALETTE_TEMPERATURE = 2.5


def with_palette_doubt(look: Look) -> Look:
    """A palette spends its colours on the table, and may give thin ink any hue."""
    attributes = look.attributes.copy()
    softened = attributes[_COLOR] ** (1 / _PALETTE_TEMPERATURE)
    attributes[_COLOR] = softened / softened.sum()
    return replace(look, attributes=attributes)


def with_exposure_doubt(attributes: Array, cards: list[Look]) -> Array:
    """Clipped paper hides the light's colour, so purple passes for red. Paper burnt white takes stripes with it."""
    clipped = np.reshape([look.paper for look in cards], (-1, 3)) >= _BURNT_OUT
    odds = attributes.copy()
    for rows, attribute, seen, hidden, factor in (
        (clipped.any(axis=1), _COLOR, _RED, _PURPLE, _PURPLE_WHEN_CLIPPED),
        (clipped.all(axis=1), _FILL, _OPEN, _STRIPED, _STRIPED_WHEN_BURNT),
    ):
        chances = odds[rows, attribute]
        # No further than even odds: a doubt must not make a card surely another.
        raised = np.minimum(factor * chances[:, hidden], chances[:, seen])
        odds[rows, attribute, hidden] = np.maximum(chances[:, hidden], raised)
    return odds / odds.sum(axis=2, keepdims=True)


def could_hide_a_symbol(cards: list[Look], size: tuple[int, int]) -> Array:
    """Whether the place of one more symbol lies outside the picture, so that the count proves nothing."""
    hidden = np.zeros(len(cards), bool)
    for index, look in enumerate(cards):
        if not look.outlined:
            reach = _NEXT_SYMBOL[look.number - 1]
            places = from_card(np.array([(-reach, 0), (reach, 0)]), look.quad)
            hidden[index] = ((places < 0) | (places > size)).any()
    return hidden


def off_centre(cards: list[Look], looks: list[Look]) -> Array:
    """Whether a card's symbols sit towards one end of its outline, as when glare wipes out the third."""
    suspects = np.array([not look.outlined and look.number < 3 for look in cards], bool)
    if not suspects.any():
        return suspects
    read = corners_of(cards)
    outlines = stack([look.quad for look in looks if look.edges_seen])
    along, across = np.abs(offsets(centres(read), outlines)).transpose(2, 0, 1)
    same_size = np.abs(np.log(area(outlines)[:, None] / area(read))) < 0.25
    shifted = (same_size & (along > 0.18) & (along < 0.7) & (across < 0.15)).any(axis=0)
    return shifted & suspects


def washed_out(cards: list[Look]) -> Array:
    """The chance that each open card is a striped one whose stripes were lost to over-exposure.

    Half of the cards that are not solid are striped. Where the paper is burnt white and none is, that is suspect.
    """
    burnt = np.reshape([look.paper for look in cards], (-1, 3)).min(axis=1) >= _BURNT_OUT
    fills = np.reshape([look.attributes[_FILL] for look in cards], (-1, 3)).argmax(axis=1)
    suspects = burnt & (fills == _OPEN)
    if (burnt & (fills == _STRIPED)).any():
        return np.zeros(len(cards))
    odds = _STRIPES_LOST_WHEN_BURNT * 2.0 ** suspects.sum()
    return suspects * odds / (1 + odds) / 2
