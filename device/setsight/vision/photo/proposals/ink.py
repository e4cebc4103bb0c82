"""The ink cue: like symbols side by side are one card, even where its edge cannot be seen.

A symbol is a smooth blob, the same when turned half round, with paper all about it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.geometry import SQUARE, cross, sample
from setsight.vision.photo.proposals.contours import Blob, rim_points
from setsight.vision.photo.thresholds import Ink

_MOMENTS = ("m00", "m10", "m01", "mu20", "mu11", "mu02", "mu30", "mu21", "mu12", "mu03")


@dataclass(frozen=True)
class Symbols:
    """One row a symbol, likeliest first."""

    centres: Array
    spreads: Array
    """The 2 x 2 covariance of each symbol's area."""
    rims: Array
    """Points around each symbol, from its centre."""
    strengths: Array
    """How much each looks like ink on paper; only the order means anything."""

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: Array) -> "Symbols":
        return Symbols(self.centres[rows], self.spreads[rows], self.rims[rows], self.strengths[rows])

    @property
    def sizes(self) -> Array:
        """The geometric mean of each symbol's two standard deviations."""
        return np.linalg.det(self.spreads) ** 0.25

    def neighbours(self, reach: float, size_ratio: float) -> tuple[Array, Array]:
        """The pairs of rows, lower first, of about one size and within `reach` times that size of each other."""
        sizes = self.sizes.astype(np.float32)
        x, y = self.centres.T.astype(np.float32)
        first, second = np.nonzero(np.abs(x[:, None] - x) < reach * sizes[:, None])
        near = np.hypot(x[first] - x[second], y[first] - y[second]) < reach * sizes[first]
        ratio = sizes[first] / sizes[second]
        paired = near & (first < second) & (ratio < size_ratio) & (ratio > 1 / size_ratio)
        return first[paired], second[paired]


def find_symbols(blobs: list[Blob], picture: Pixels, odd_shapes: bool = False) -> Symbols:
    moments = np.array([[m[name] for name in _MOMENTS] for m in (cv2.moments(b.contour) for b in blobs)])
    moments = moments.reshape(-1, len(_MOMENTS))
    areas, per_area = moments[:, 0], moments / moments[:, :1]
    centres, spreads = per_area[:, 1:3], per_area[:, [3, 4, 4, 5]].reshape(-1, 2, 2)
    variances = np.linalg.eigvalsh(spreads)
    elongation = np.sqrt(variances[:, 1] / variances[:, 0])
    # 1 for an ellipse, 0.95 for a diamond, about 0.9 for a squiggle; no camera angle changes it.
    compactness = areas / (4 * np.pi * np.sqrt(variances.prod(axis=1)))
    lopsidedness = _lopsidedness(spreads, per_area[:, 6:]) / (Ink.ODD_ALLOWANCE if odd_shapes else 1)
    compact = compactness > (Ink.COMPACT_IF_ODD if odd_shapes else Ink.COMPACT)
    rows = np.flatnonzero((elongation < Ink.ELONGATED) & compact & (lopsidedness < Ink.LOPSIDED))

    rims = rim_points([blobs[row].contour for row in rows]) - centres[rows, None]
    light = np.array([blobs[row].light for row in rows], bool)
    inkiness = _inkiness(picture, centres[rows], rims, light)
    # The inside of an open symbol stands in only when its outside is lost.
    strengths = inkiness * np.exp(-8 * lopsidedness[rows]) * np.where(light, 0.4, 1)
    # Symbols are twice as long as wide. Polka dots are not, and must not crowd them out.
    strengths *= np.clip(elongation[rows] - 0.9, 0.1, 1) ** 2
    found = Symbols(centres[rows], spreads[rows], rims, strengths)
    found = found[np.argsort(-strengths)[: min(int((inkiness > 0).sum()), 3 * Ink.MOST_SYMBOLS)]]
    return found[_distinct(found)[: Ink.MOST_SYMBOLS]]


def _lopsidedness(spreads: Array, third_moments: Array) -> Array:
    """The size of the third moments once the blob is stretched round: 0 for a point-symmetric shape."""
    skew = third_moments[:, [0, 1, 1, 2, 1, 2, 2, 3]].reshape(-1, 2, 2, 2)
    inverse, raised = np.linalg.inv(spreads), skew
    for _ in range(3):
        raised = np.einsum("nia,nabc->nbci", inverse, raised)
    return np.sqrt(np.abs((skew * raised).sum(axis=(1, 2, 3))))


def _inkiness(picture: Pixels, centres: Array, rims: Array, light: Array) -> Array:
    """How dark and how coloured each rim is against the paper around it; 0 where that is no paper."""
    outward = rims / np.maximum(np.linalg.norm(rims, axis=2, keepdims=True), 1)
    points = centres[:, None] + rims
    stroke = np.where(light, 2.0, 0.0)[:, None, None] * outward
    around = sample(picture, points + 0.12 * rims + 2 * outward + stroke).astype(np.float32) + 4
    paper = np.median(around, axis=1)
    ink = (sample(picture, points - outward + stroke).mean(axis=1) + 4) / paper
    inside = (sample(picture, centres[:, None] + 0.5 * rims).mean(axis=1) + 4) / paper
    unevenness = np.abs(around[..., 1] / paper[:, 1:2] - 1).mean(axis=1)
    brightest = float(np.percentile(picture[::12, ::12, 1], 99.5)) + 4
    lightness = np.minimum(paper[:, 1] / brightest, 1)
    on_paper = (inside.min(axis=1) < Ink.LIGHTEST) & (lightness > Ink.DARKEST_PAPER) & (unevenness < Ink.UNEVEN)
    darkness, color = np.clip(1 - ink.min(axis=1), 0, 0.4), np.ptp(ink, axis=1)
    return on_paper * (darkness + 4 * np.minimum(color, 0.3)) * lightness * np.exp(-5 * unevenness)


def _distinct(symbols: Symbols) -> Array:
    """The rows that no stronger one repeats: several thresholds find the same symbol."""
    _, weaker = symbols.neighbours(*Ink.SAME)
    return np.setdiff1d(np.arange(len(symbols)), weaker)


def infer_cards(symbols: Symbols) -> Array:
    """The quads (count x 4 x 2) of cards that would carry these symbols, likeliest first."""
    triples, pairs, lone = _groups(symbols)
    lone = lone[np.argsort(-symbols.strengths[lone[:, 0]], kind="stable")[: Ink.MOST_LONE_SYMBOLS]]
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
    triples = triples[np.abs(first + last - 2 * middle) < Ink.CROOKEDNESS * np.abs(last - first)]
    covered = np.zeros_like(beside)
    covered[triples, np.roll(triples, 1, axis=1)] = True
    return triples, np.argwhere(np.triu(beside & ~covered & ~covered.T)), np.argwhere(~beside.any(axis=1))


def _side_by_side(symbols: Symbols) -> Array:
    first, second = symbols.neighbours(*Ink.NEIGHBOURS)
    step = symbols.centres[second] - symbols.centres[first]
    shapes = symbols.spreads / symbols.sizes[:, None, None] ** 2
    # 2 for equal shapes at equal angles.
    likeness = np.einsum("nij,nji->n", np.linalg.inv(shapes[first]), shapes[second])
    spread = (symbols.spreads[first] + symbols.spreads[second]) / 2
    gap = np.sqrt(np.einsum("ni,nij,nj->n", step, np.linalg.inv(spread), step))
    # End to end, the step is long beside the symbols' size; side by side, it is short.
    crosswise = np.hypot(*step.T) < Ink.CROSSWISE * gap * np.linalg.det(spread) ** 0.25
    linked = (likeness < Ink.UNLIKE) & (gap > Ink.GAP[0]) & (gap < Ink.GAP[1]) & crosswise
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
        roundish = np.flatnonzero(variances[:, 1] < Ink.ROUNDISH**2 * variances[:, 0])
        rows, ways = np.append(rows, roundish), np.concatenate([directions[..., 0], directions[roundish, :, 1]])
        pitches = ways * _extent(rims[rows], ways)[:, None] * Ink.PITCH_PER_SYMBOL_WIDTH
    # Perspective skews a card: the symbols' long axis is conjugate to the pitch, not at right angles to it.
    normals = pitches[:, ::-1] * (-1, 1)
    uprights = np.einsum("nij,nj->ni", spreads[rows], normals)
    lengths = uprights * (_extent(rims[rows], normals) / cross(pitches, uprights))[:, None]
    sides = np.stack([pitches * Ink.PITCHES_PER_CARD, lengths * Ink.SYMBOL_LENGTHS_ACROSS], axis=1)
    return centres[rows].mean(axis=1, keepdims=True) + SQUARE @ sides / 2, rows


def _extent(rims: Array, directions: Array) -> Array:
    """The mean extent of each group's symbols along its direction, times that vector's length."""
    return np.ptp(np.einsum("nspi,ni->nsp", rims, directions), axis=2).mean(axis=1)
