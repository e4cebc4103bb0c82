"""The opponent finds sets as slowly as a person does."""

import random
from collections.abc import Collection

from setsight.game import Card
from setsight.game.card import differences
from setsight.table.board import Board

# Seconds to find a set whose cards differ in one attribute, and the share that each further one adds.
_SECONDS = {"easy": 32, "medium": 15, "hard": 6}
_SLOWER = 0.35
_LUCK = (0.75, 1.35)


def kind_of(cards: Collection[Card]) -> int:
    """In how many attributes a set's cards differ."""
    first, second, _ = cards
    return len(differences(first, second))


def delay(level: str, cards: Collection[Card], seed: str) -> float:
    """The same whenever it is asked of one set with one seed."""
    luck = random.Random(f"{seed} {sorted(card.index for card in cards)}").uniform(*_LUCK)
    return _SECONDS[level] * (1 + _SLOWER * (kind_of(cards) - 1)) * luck


def call(level: str, board: Board, waited: float, seed: str) -> frozenset[Card]:
    """The set that it has found after looking for so long, if any. A board's sets have only sure cards."""
    sets = [frozenset(board.cards[position].card for position in members) for members in board.sets]
    first = min(sets, key=lambda cards: delay(level, cards, seed), default=frozenset[Card]())
    return first if first and waited >= delay(level, first, seed) else frozenset()
