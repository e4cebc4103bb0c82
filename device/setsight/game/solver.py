"""Three cards are a set when each attribute is all the same or all different, so two cards fix the third."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Protocol

from setsight.game.card import ATTRIBUTES, DECK, Card


def _third_indices() -> list[list[int]]:
    """A card's index has a base-3 digit for each attribute, and in a set each digit sums to a multiple of 3."""
    table = [[0]]
    for _ in ATTRIBUTES:
        table = [[3 * third + -(a + b) % 3 for third in row for b in range(3)] for row in table for a in range(3)]
    return table


THIRD = _third_indices()
"""THIRD[a][b] is the index of the card that makes a set with the cards of index a and b."""


def third_card(first: Card, second: Card) -> Card:
    """The one card that makes a set with these two."""
    return DECK[THIRD[first.index][second.index]]


def is_set(first: Card, second: Card, third: Card) -> bool:
    return first != second and third_card(first, second) == third


class _Indexed(Protocol):
    @property
    def index(self) -> int: ...


def find_sets(cards: Iterable[_Indexed]) -> list[tuple[int, int, int]]:
    """Every set, as ascending positions in `cards`. Three copies of one card are no set."""
    return list(search([card.index for card in cards]))


def search(indices: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """`find_sets` for card indices, a set at a time. Looking up each pair's missing card beats testing all triples."""
    positions: dict[int, tuple[int, ...]] = {}
    for position, index in enumerate(indices):
        positions[index] = (*positions[index], position) if index in positions else (position,)
    for (i, a), (j, b) in combinations(enumerate(indices), 2):
        if THIRD[a][b] in positions and a != b:
            for k in positions[THIRD[a][b]]:
                if k > j:
                    yield i, j, k
