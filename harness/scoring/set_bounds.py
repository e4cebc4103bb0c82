"""Exhaustive proofs of two bounds: the most sets in 12 cards, and the most cards with no set.

Cards are points of a space with three values in each of four dimensions, and sets are its lines. The first 3, 9, 27
and 81 cards of the deck each fill a space of one more dimension.
"""

from collections.abc import Collection
from itertools import combinations, combinations_with_replacement
from math import comb

from setsight.game import DECK
from setsight.game.solver import THIRD


def sets_in(cards: Collection[int]) -> int:
    return sum(THIRD[a][b] in cards for a, b in combinations(cards, 2)) // 3


def some_table_holds(cards: int, sets: int) -> bool:
    """Whether any table of this many cards holds at least this many sets."""
    # The card in the fewest sets is in no more than the mean. Taking it away shows what each smaller table must hold.
    needed = {cards: sets}
    for size in range(cards, 3, -1):
        needed[size - 1] = needed[size] - 3 * needed[size] // size
    tables = {frozenset({0, 1, 2})}
    for size in range(4, cards + 1):
        grown = {table | {card} for table in tables for card in _candidates(table) if card not in table}
        tables = {table for table in grown if sets_in(table) >= needed[size]}
    return bool(tables)


def _candidates(table: frozenset[int]) -> range:
    """By symmetry, one card outside the space that the table spans stands for all of them."""
    spanned = next(size for size in (3, 9, 27, 81) if max(table) < size)
    return range(min(spanned + 1, len(DECK)))


def most_cards_without_set() -> int:
    """The size of one such table, after checking that none with one more card can exist."""
    # A cone: the cards whose digits make a quadratic form zero, less its tip.
    table = {card.index for card in DECK[1:] for w, x, y, z in [card.digits] if (w * w + x * x + y * z) % 3 == 0}
    if sets_in(table) or could_be_without_set(len(table) + 1):
        raise AssertionError("the bound is not proved")
    return len(table)


def could_be_without_set(cards: int) -> bool:
    """The deck parts into three layers of 27 in 40 ways. Over all of them, each pair of cards shares a layer 13 times
    and each triple that is no set 4 times. This asks whether any 40 partings of the cards add up to that.
    """
    most_in_layer = _largest_without_set(
        [0, 1, 3], set(range(27)) - {0, 1, 3} - {THIRD[0][1], THIRD[0][3], THIRD[1][3]}
    )
    partings = [sizes for sizes in combinations_with_replacement(range(most_in_layer + 1), 3) if sum(sizes) == cards]
    steps = {(sum(comb(size, 2) for size in sizes), sum(comb(size, 3) for size in sizes)) for sizes in partings}
    totals = {(0, 0)}
    for _ in range(40):
        totals = {
            (pairs + more_pairs, triples + more_triples)
            for pairs, triples in totals
            for more_pairs, more_triples in steps
        }
    return (13 * comb(cards, 2), 4 * comb(cards, 3)) in totals


def _largest_without_set(table: list[int], free: set[int]) -> int:
    """By symmetry, any three cards that are no set will do as a start."""
    sizes = [
        _largest_without_set([*table, card], {c for c in free if c > card} - {THIRD[card][other] for other in table})
        for card in free
    ]
    return max(sizes, default=len(table))
