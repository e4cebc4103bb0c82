"""The ink cue: like symbols side by side are one card, even where its edge cannot be seen."""

import numpy as np

from setsight.arrays import Array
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
    triples, pairs, lone = _groups(symbols)
    lone = lone[np.argsort(-symbols.strengths[lone[:, 0]], kind="stable")[:_MOST_LONE_SYMBOLS]]
    quads, strengths = [], []
    for groups in (triples, pairs, lone):
        cards, rows = _cards_around(symbols, groups)
        quads.append(cards)
        strengths.append(symbols.strengths[groups[rows]].sum(axis=1))
    return np.concatenate(quads)[np.argsort(-np.concatenate(strengths), kind="stable")].astype(np.float32)


def _groups(symbols: Symbols) -> tuple[Array, Array, Array]:
    """Every straight, even run of three neighbours; then the pairs and lone symbols that are in no longer run."""
    beside = _side_by_side(symbols)
    middles, firsts = np.nonzero(beside)
    links, lasts = np.nonzero(beside[middles] & (np.arange(len(symbols)) > firsts[:, None]))
    triples = np.column_stack([firsts[links], middles[links], lasts])
    first, middle, last = (symbols.centres @ (1, 1j))[triples.T]
    triples = triples[np.abs(first + last - 2 * middle) < 0.14 * np.abs(last - first)]
    covered = np.zeros_like(beside)
    covered[triples, np.roll(triples, 1, axis=1)] = True
    return triples, np.argwhere(np.triu(beside & ~covered & ~covered.T)), np.argwhere(~beside.any(axis=1))


def _side_by_side(symbols: Symbols) -> Array:
    first, second = symbols.neighbours(reach=9, size_ratio=1.35)
    step = symbols.centres[second] - symbols.centres[first]
    shapes = symbols.spreads / symbols.sizes[:, None, None] ** 2
    # 2 for equal shapes at equal angles.
    likeness = np.einsum("nij,nji->n", np.linalg.inv(shapes[first]), shapes[second])
    spread = (symbols.spreads[first] + symbols.spreads[second]) / 2
    # In standard deviations: touching symbols are about 4 apart, and those of two touching cards over 7.
    gap = np.sqrt(np.einsum("ni,nij,nj->n", step, np.linalg.inv(spread), step))
    # End to end, the step is long beside the symbols' size; side by side, it is short.
    crosswise = np.hypot(*step.T) < 1.12 * gap * np.linalg.det(spread) ** 0.25
    linked = (likeness < 2.2) & (gap > 3.6) & (gap < 7.6) & crosswise
    beside = np.zeros((len(symbols), len(symbols)), bool)
    beside[first[linked], second[linked]] = True
    return beside | beside.T


def _cards_around(symbols: Symbols, groups: Array) -> tuple[Array, Array]:
    """For groups of one size: the cards that they imply, and which group each came from."""
    centres, rims, spreads = symbols.centres[groups], symbols.rims[groups], symbols.spreads[groups].mean(axis=1)
    rows = np.arange(len(groups))
    if groups.shape[1] > 1:
        pitches = (centres[:, -1] - centres[:, 0]) / (groups.shape[1] - 1)
    else:
        variances, directions = np.linalg.eigh(spreads)
        roundish = np.flatnonzero(variances[:, 1] < _ROUNDISH**2 * variances[:, 0])
        rows, ways = np.append(rows, roundish), np.concatenate([directions[..., 0], directions[roundish, :, 1]])
        pitches = ways * _extent(rims[rows], ways)[:, None] * _PITCH_PER_SYMBOL_WIDTH
    # Perspective skews a card: the symbols' long axis is conjugate to the pitch, not at right angles to it.
    normals = pitches[:, ::-1] * (-1, 1)
    uprights = np.einsum("nij,nj->ni", spreads[rows], normals)
    lengths = uprights * (_extent(rims[rows], normals) / cross(pitches, uprights))[:, None]
    sides = np.stack([pitches * _PITCHES_PER_CARD, lengths * _SYMBOL_LENGTHS_ACROSS], axis=1)
    return centres[rows].mean(axis=1, keepdims=True) + SQUARE @ sides / 2, rows


def _extent(rims: Array, directions: Array) -> Array:
    """The mean extent of each group's symbols along its direction, times that vector's length."""
    return np.ptp(np.einsum("nspi,ni->nsp", rims, directions), axis=2).mean(axis=1)
