"""What differs between ways of playing: the deck, and the size of a deal."""

from dataclasses import dataclass

from setsight.game.card import DECK, Card


@dataclass(frozen=True)
class Rules:
    deck: frozenset[Card] = frozenset(DECK)
    full_deal: int = 12


STANDARD_RULES = Rules()
