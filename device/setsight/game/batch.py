"""Many tables at once: a uint8 array with a row for each place on the table, and a column for each table.

A card is one byte, with two bits for each attribute that hold 1, 2 or 3. So every step is plain byte arithmetic along
a row, which numpy does 16 or more tables at a time.
"""

from collections.abc import Iterator

import numpy as np

from setsight.arrays import Array
from setsight.game.card import DECK

CODES = np.array([sum((digit + 1) << 2 * at for at, digit in enumerate(card.digits)) for card in DECK], np.uint8)


def deal(cards: int, tables: int, rng: np.random.Generator) -> Array:
    """The top `cards` cards of as many shuffled decks."""
    # Each row is a rank among the cards not yet dealt. Stepping over the earlier cards makes it a place in the deck.
    places = np.stack([rng.integers(len(DECK) - row, size=tables, dtype=np.uint16) for row in range(cards)])
    places = places.astype(np.uint8)
    for row in reversed(range(cards - 1)):
        places[row + 1 :] += (places[row + 1 :] >= places[row]).view(np.uint8)
    # Several times quicker than indexing, which first widens each byte to eight.
    return np.frombuffer(bytearray(places).translate(CODES.tobytes().ljust(256)), np.uint8).reshape(places.shape)


def count_sets(tables: Array) -> Array:
    # 21 cards have 210 pairs, and bytes add up quicker.
    counts: Array = np.zeros(tables.shape[1], np.uint8 if len(tables) <= 21 else np.uint16)
    for _, _, completes in _pairs(tables):
        counts += completes.any(axis=0).view(np.uint8)
    return counts.astype(np.uint16)


def mark_set(tables: Array, which: Array) -> Array:
    """True at the three cards of each table's set number `which`, counted from 0 in the order of `find_sets`."""
    marked = np.zeros(tables.shape, bool)
    to_skip = which.astype(np.int16)
    for first, second, completes in _pairs(tables):
        found = completes.any(axis=0)
        chosen = found & (to_skip == 0)
        to_skip -= found
        marked[first] |= chosen
        marked[second] |= chosen
        marked[second + 1 :] |= completes & chosen
    return marked


def remove_set(tables: Array, marked: Array) -> Array:
    """Without the three marked cards of each table. The others keep their order."""
    return np.ascontiguousarray(tables.T[~marked.T].reshape(tables.shape[1], len(tables) - 3).T)


def select(tables: Array, wanted: Array) -> Array:
    """The wanted tables. Unlike `tables[:, wanted]`, this keeps each row in one piece of memory."""
    return tables.compress(wanted, axis=1)


def _pairs(tables: Array) -> Iterator[tuple[int, int, Array]]:
    """For each pair of places, which of the later places holds the pair's missing card."""
    for first in range(len(tables) - 2):
        # Where two values of 1, 2 and 3 differ, their XOR is the third. Where they agree it is 0, and the value stays.
        either = tables[first] ^ tables[first + 1 : -1]
        differing = ((either | either // 2) & 0b01010101) * 3
        for second, missing in enumerate(either | tables[first] & ~differing, first + 1):
            yield first, second, tables[second + 1 :] == missing
