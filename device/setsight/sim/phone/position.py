"""How the app deals."""

import random
from collections.abc import Collection
from dataclasses import dataclass

from setsight.game import DECK, Card, find_sets

FULL_BOARD = 12


@dataclass(frozen=True)
class Position:
    """The board in reading order, and the undealt cards, next one first."""

    board: tuple[Card, ...]
    deck: tuple[Card, ...] = ()

    @classmethod
    def shuffled(cls, seed: int) -> "Position":
        cards = tuple(random.Random(seed).sample(DECK, len(DECK)))
        return cls(cards[:FULL_BOARD], cards[FULL_BOARD:]).topped_up()

    @property
    def sets_left(self) -> int:
        """The sets on the board, and one more while cards are undealt: 0 only when the game is over."""
        return len(find_sets(self.board)) + bool(self.deck)

    def topped_up(self) -> "Position":
        board, deck = tuple(self.board), tuple(self.deck)
        while deck and not find_sets(board):
            board, deck = board + deck[:3], deck[3:]
        return Position(board, deck)

    def without(self, taken: Collection[Card]) -> "Position":
        if len(self.board) > FULL_BOARD or len(self.deck) < 3:
            return Position(tuple(card for card in self.board if card not in taken), self.deck).topped_up()
        dealt = iter(self.deck)
        board = tuple(next(dealt) if card in taken else card for card in self.board)
        return Position(board, self.deck[3:]).topped_up()
