"""What the network should say about a crop, worked out from a scene's truth."""

from collections.abc import Sequence

import numpy as np

from setsight.arrays import Array, Quad
from setsight.game import Card
from setsight.game.card import COLOR, SHAPE
from setsight.sim import obstacles
from setsight.sim.scene import DrawnCard
from setsight.vision.geometry import SQUARE, area, axes, contains, from_card, stack, to_card
from setsight.vision.model import CLEAR, COVERED, GLARE, OTHER, OTHER_GAME, PART, SHADOW, VIEWS, WHOLE

UNKNOWN = -1
TARGET = np.dtype(
    [
        ("attributes", np.int64, 4),  # UNKNOWN where the crop does not show one
        ("wholeness", np.bool_, 3),  # the acceptable answers: a borderline crop has two
        ("corners", np.float32, (4, 2)),  # NaN where the crop does not tell
        ("view", np.bool_, len(VIEWS)),  # the acceptable answers
    ]
)
# Shares of a symbol: with more it is in view, with less it is hidden, and between them either answer will do.
_IN_VIEW, _HIDDEN = 0.6, 0.3
# A crop is of the whole card up to the first misfit, and of a part from the second.
_FITS, _FITS_NO_MORE = 1, 1.5
# The least share of a card that tells of it where no ink shows.
_A_STRIP = 0.22
_VIEWS = {obstacles.COVER: COVERED, obstacles.GLARE: GLARE, obstacles.SHADOW: SHADOW}


def target_in_scene(quad: Quad, cards: Sequence[DrawnCard], playing_cards: Sequence[Quad] = ()) -> Array:
    """The target for a crop. It is about the card that it fits, or else whose symbol is nearest its middle."""
    centre = from_card(np.zeros(2), quad)
    if len(playing_cards) and contains(stack(playing_cards), centre).any():
        target = bare_target([OTHER])
        target["view"] = np.arange(len(VIEWS)) == OTHER_GAME
        return target
    under = [cards[at] for at in np.flatnonzero(contains(stack([card.corners for card in cards]), centre)).tolist()]
    if not under:
        return bare_target([OTHER])
    drawn = min(reversed(under), key=lambda card: _remoteness(card, quad))
    if not 0.2 < area(quad) / area(drawn.corners) < 5:
        return bare_target([OTHER])
    corners = to_card(drawn.corners, quad)
    target = target_for_card(drawn.card, corners, float(drawn.visible.min()), _VIEWS[drawn.hidden_by])
    if not len(_symbols_shown(drawn, quad)):
        # With no ink to go by, only a crop that fits the card can tell it from a napkin.
        told = _misfit(corners) < _FITS_NO_MORE and drawn.uncovered > _A_STRIP
        target["wholeness"], target["attributes"] = bare_target([PART] if told else [PART, OTHER])["wholeness"], UNKNOWN
        target["corners"] = target["corners"] if told else np.nan
    return target


def _symbols_shown(drawn: DrawnCard, quad: Quad) -> Array:
    """How far from the crop's middle each symbol that shows in it lies, in its card coordinates."""
    distances = np.abs(to_card(drawn.symbols, quad)).max(axis=1)
    return np.asarray(distances[(distances < 0.9) & (drawn.visible > _HIDDEN / 2)])


def _remoteness(drawn: DrawnCard, quad: Quad) -> tuple[float, float]:
    shown = _symbols_shown(drawn, quad)
    misfit = _misfit(to_card(drawn.corners, quad)) if len(shown) or drawn.uncovered > _A_STRIP else np.inf
    return min(misfit, _FITS_NO_MORE), shown.min(initial=1)


def target_for_card(card: Card, corners: Array, least_visible: float = 1.0, hidden_by: int = COVERED) -> Array:
    """The target for a crop in which the card has these corners, in the crop's card coordinates.

    A crop can fit a card whose symbols are partly hidden. It is then whole, and its view is not clear.
    """
    misfit = _misfit(corners)
    target = bare_target([WHOLE] if misfit < _FITS else [WHOLE, PART] if misfit < _FITS_NO_MORE else [PART])
    target["view"] = False
    target["view"][[CLEAR, hidden_by]] = least_visible > _HIDDEN, least_visible <= _IN_VIEW
    if target["wholeness"][WHOLE]:
        target["attributes"] = card.digits
    along, across = axes(corners)
    if along[0] < 0:
        corners = np.roll(corners, 2, axis=0)
    along, across = np.abs(along), np.abs(across)
    if along[1] < 1.8 * along[0] and across[0] < across[1] and np.abs(corners - SQUARE).max() < 1.8:
        target["corners"] = corners - SQUARE
    return target


def of_another_deck(targets: Array) -> Array:
    """The same, for cards of a deck that the model does not read. Their colours and shapes have no names."""
    targets, cards = targets.copy(), ~targets["wholeness"][:, OTHER]
    targets["attributes"][:, [COLOR, SHAPE]] = UNKNOWN
    targets["view"][cards, CLEAR], targets["view"][cards, OTHER_GAME] = False, True
    return targets


def _misfit(corners: Array) -> float:
    """As a share of what still counts as a whole card. Half a symbol's pitch, 0.28, would change the count."""
    x, y = np.abs(corners.mean(axis=0))
    along, across = (np.abs(axis / 2) + 1e-6 for axis in axes(corners))
    skew = max(along[1] / along[0], across[0] / across[1])
    length, width = np.log(along[0]), np.log(across[1])
    return float(max(x / 0.14, y / 0.24, skew / 0.42, length / 0.2, -length / 0.3, abs(width) / 0.34))


def bare_target(acceptable: list[int]) -> Array:
    target = np.zeros((), TARGET)
    target["attributes"], target["corners"] = UNKNOWN, np.nan
    target["wholeness"][acceptable] = True
    target["view"] = np.arange(len(VIEWS)) != OTHER_GAME
    return target
