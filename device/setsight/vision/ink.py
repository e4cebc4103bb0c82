"""The ink cue: like symbols side by side are one card, even where its edge cannot be seen."""

from itertools import combinations

import numpy as np

from setsight.arrays import Array, Quad
from setsight.vision.geometry import SQUARE, cross
from setsight.vision.symbols import Symbols

# Between the standard deck and the European edition.
_PITCHES_PER_CARD = 3.65
_PITCH_PER_SYMBOL_WIDTH = 1.3
_SYMBOL_LENGTHS_ACROSS = 1.42
# A lone symbol this round may be seen at a steep angle, so its card could lie either way.
_ROUNDISH = 1.35
_MOST_LONE_SYMBOLS = 60


def infer_cards(symbols: Symbols) -> Array:
    """The quads (count x 4 x 2) of cards that would carry these symbols, likeliest first."""
    groups = _groups(symbols)
    groups.sort(key=lambda group: -symbols.strengths[list(group)].sum())
    lone = [group for group in groups if len(group) == 1]
    unlikely = set(lone[_MOST_LONE_SYMBOLS:])
    quads = [quad for group in groups if group not in unlikely for quad in _cards_around(symbols, list(group))]
    return np.array(quads, np.float32).reshape(-1, 4, 2)


def _groups(symbols: Symbols) -> list[tuple[int, ...]]:
    """Every straight, even run of three neighbours; then the pairs and lone symbols that are in no longer run."""
    beside = _side_by_side(symbols)
    triples: list[tuple[int, ...]] = []
    for middle in np.flatnonzero(beside.sum(axis=1) > 1).tolist():
        for first, last in combinations(np.flatnonzero(beside[middle]).tolist(), 2):
            a, b, c = symbols.centres[[first, middle, last]]
            if np.hypot(*(a + c - 2 * b)) < 0.14 * np.hypot(*(c - a)):
                triples.append((first, middle, last))
    covered = {frozenset(pair) for triple in triples for pair in combinations(triple, 2)}
    pairs = [tuple(pair) for pair in np.argwhere(np.triu(beside)).tolist() if frozenset(pair) not in covered]
    return [*triples, *pairs, *((row,) for row in np.flatnonzero(~beside.any(axis=1)).tolist())]


def _side_by_side(symbols: Symbols) -> Array:
    sizes, places = symbols.sizes, symbols.centres @ (1, 1j)
    ratio, distance = sizes[:, None] / sizes, np.abs(places[:, None] - places)
    first, second = np.nonzero(np.triu((ratio < 1.35) & (ratio > 1 / 1.35) & (distance < 9 * sizes), 1))
    step = symbols.centres[second] - symbols.centres[first]
    shapes = symbols.spreads / sizes[:, None, None] ** 2
    # 2 for equal shapes at equal angles.
    likeness = np.einsum("nij,nji->n", np.linalg.inv(shapes[first]), shapes[second])
    spread = (symbols.spreads[first] + symbols.spreads[second]) / 2
    # In standard deviations: touching symbols are about 4 apart, and those of two touching cards over 7.
    gap = np.sqrt(np.einsum("ni,nij,nj->n", step, np.linalg.inv(spread), step))
    # End to end, the step is long beside the symbols' size; side by side, it is short.
    crosswise = distance[first, second] < 1.12 * gap * np.linalg.det(spread) ** 0.25
    linked = (likeness < 2.2) & (gap > 3.6) & (gap < 7.6) & crosswise
    beside = np.zeros((len(symbols), len(symbols)), bool)
    beside[first[linked], second[linked]] = True
    return beside | beside.T


def _cards_around(symbols: Symbols, group: list[int]) -> list[Quad]:
    centres, rims = symbols.centres[group], symbols.rims[group]
    spread = symbols.spreads[group].mean(axis=0)
    if len(group) > 1:
        return [_card(centres.mean(axis=0), (centres[-1] - centres[0]) / (len(group) - 1), spread, rims)]
    variances, directions = np.linalg.eigh(spread)
    ways = directions.T if variances[1] < _ROUNDISH**2 * variances[0] else directions.T[:1]
    return [_card(centres[0], way * np.ptp(rims @ way) * _PITCH_PER_SYMBOL_WIDTH, spread, rims) for way in ways]


def _card(centre: Array, pitch: Array, spread: Array, rims: Array) -> Quad:
    # Perspective skews a card: the symbols' long axis is conjugate to the pitch, not at right angles to it.
    normal = np.array([-pitch[1], pitch[0]])
    upright = spread @ normal
    symbol = upright * np.ptp(rims @ normal, axis=1).mean() / cross(pitch, upright)
    return centre + SQUARE @ np.array([pitch * _PITCHES_PER_CARD, symbol * _SYMBOL_LENGTHS_ACROSS]) / 2
