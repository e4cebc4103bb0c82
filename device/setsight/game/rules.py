"""What differs between ways of playing: the deck, and the size of a deal."""

from dataclasses import dataclass

from setsight.game.card import DECK, Card


@dataclass(frozen=True)
class Rules:
    deck: frozenset[Card] = frozenset(DECK)
    full_deal: int = 12

    def __post_init__(self) -> None:
        object.__setattr__(self, "deck", frozenset(self.deck))


STANDARD_RULES = Rules()
JUNIOR_RULES = Rules(frozenset(card for card in DECK if card.fill == "solid"), 9)
