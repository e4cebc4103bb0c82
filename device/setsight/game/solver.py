"""Three cards are a set when each attribute is all the same or all different, so two cards fix the third."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from setsight.game.card import DECK, Card


def third_card(first: Card, second: Card) -> Card:
    """The one card that makes a set with these two."""
    return DECK[_third_index(first.digits, second.digits)]


def is_set(first: Card, second: Card, third: Card) -> bool:
    return first != second and third_card(first, second) == third


def find_sets(cards: Iterable[Card]) -> list[tuple[int, int, int]]:
    """Every set, as ascending positions in `cards`. Three copies of one card are no set."""
    digits = []
    positions = defaultdict(list)
    for position, card in enumerate(cards):
        digits.append(card.digits)
        positions[card.index].append(position)
    return [
        (i, j, k)
        for i, j in combinations(range(len(digits)), 2)
        if digits[i] != digits[j]
        for k in positions.get(_third_index(digits[i], digits[j]), ())
        if k > j
    ]


def _third_index(first: tuple[int, ...], second: tuple[int, ...]) -> int:
    index = 0
    for a, b in zip(first, second, strict=True):
        index = 3 * index + -(a + b) % 3
    return index
