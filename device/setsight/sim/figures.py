"""The outlines that apps use for symbols. Each is upright and fills the square from -1 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import cv2
import numpy as np

from setsight.arrays import Array
from setsight.sim.deck import EUROPEAN, STANDARD, symbol_outline

_NAMED = ("diamond", "oval", "squiggle", "rectangle", "triangle")
# The share of two figures' joint area that they may have in common, and still be two shapes to a player.
_MOST_OVERLAP = 0.84
_ARC = np.linspace(0, np.pi / 2, 12)
_ROUND = np.linspace(0, 2 * np.pi, 72, endpoint=False)


@dataclass(frozen=True)
class Figure:
    kind: str
    """diamond, oval, squiggle, rectangle, triangle; heart, star, moon, drop, club, bolt, dome, trapezium, blob,
    zigzag, parallelogram, clover; or other."""
    variant: int = 0
    """Seeds the details. 0 is the usual form."""

    @classmethod
    def random(cls, kind: str, rng: np.random.Generator) -> Self:
        return cls(kind, int(rng.integers(1, 2**31)))

    @property
    def named(self) -> bool:
        """Whether apps commonly use it for one of the standard shapes."""
        return self.kind in _NAMED

    def outline(self, width: float, height: float) -> Array:
        """Points in pixels from the centre of a symbol of this size."""
        rng, half = np.random.default_rng(self.variant), np.array([width, height]) / 2
        match self.kind:
            case "oval" if self.variant and rng.random() < 0.3:
                return _rounded(np.ones(2), 1) * half
            case "oval":
                return _rounded(half, half.min())
            case "rectangle":
                return _rounded(half, half.min() * rng.choice([0, rng.uniform(0, 0.5)]))
            case "diamond":
                return np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]) * half
            case "triangle":
                return np.array([(0, -1), (1, 1), (-1, 1)]) * half * (1, -1 if rng.random() < 0.15 else 1)
            case "squiggle":
                return _filling(_squiggle(rng) if self.variant else symbol_outline("squiggle", STANDARD)) * half
            case "zigzag":
                return _filling(_zigzag(rng)) * half
            case "other":
                return _filling(_oddity(rng)) * half
        return _filling(_emblem(self.kind, rng)) * half


def are_distinct(figures: Sequence[Figure]) -> bool:
    return all(_distinct(*pair) for pair in combinations(figures, 2))


def _distinct(first: Figure, second: Figure) -> bool:
    if first.named and second.named:
        return True
    outlines = [np.rint(figure.outline(48, 48) + 25).astype(np.int32) for figure in (first, second)]
    one, other = (cv2.fillPoly(np.zeros((50, 50), np.uint8), [outline], (1,)) > 0 for outline in outlines)
    overlap = np.count_nonzero(one & other) / np.count_nonzero(one | other)
    return bool(overlap < _MOST_OVERLAP) and (first.kind != second.kind or first.kind in ("other", "blob"))


def _filling(points: Array) -> Array:
    return 2 * (points - points.min(axis=0)) / np.ptp(points, axis=0) - 1


def _rounded(half: Array, radius: float) -> Array:
    corner = half - radius + radius * np.column_stack([np.cos(_ARC), np.sin(_ARC)])
    side = np.vstack([corner, corner[::-1] * (-1, 1)])
    return np.vstack([side, -side])


def _squiggle(rng: np.random.Generator) -> Array:
    mirror = (rng.choice([-1, 1]), 1)
    if rng.random() < 0.5:
        deck = replace(STANDARD if rng.random() < 0.7 else EUROPEAN, wave_depth=rng.uniform(0.1, 1.3))
        points = symbol_outline("squiggle", deck) * mirror
        return points + points[:, ::-1] * (rng.normal(0, 0.15), 0)
    # A waving band, whose ends are cut square, rounded or pointed.
    along = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 41))
    middle = 0.16 * 8 ** rng.random() * np.sin(along * np.pi * rng.uniform(0.8, 1.3)) + rng.normal(0, 0.2) * along
    thickness = (1 - np.abs(along) ** rng.choice([2, 4, 8])) ** rng.choice([0, 0.5, 0.5, 0.8])
    edge = np.column_stack([middle + thickness, along])
    return np.vstack([edge, -edge]) * mirror


def _zigzag(rng: np.random.Generator) -> Array:
    """A band of several bends, sharp or smooth, which many apps draw for a squiggle."""
    bends, smooth = int(rng.integers(2, 6)), rng.random() < 0.6
    along = np.linspace(0, bends, 12 * bends + 1 if smooth else bends + 1)
    middle = rng.uniform(0.3, 1.3) * np.cos(np.pi * along + smooth * rng.uniform(0, np.pi))
    return np.vstack([np.column_stack([middle + 1, along]), np.column_stack([middle - 1, along])[::-1]])


def _emblem(kind: str, rng: np.random.Generator) -> Array:
    sin, cos = np.sin(_ROUND), np.cos(_ROUND)
    match kind:
        case "heart":
            lobes = 5 * np.cos(2 * _ROUND) + 2 * np.cos(3 * _ROUND) + np.cos(4 * _ROUND)
            return np.column_stack([np.sign(sin) * np.abs(sin) ** rng.uniform(1.6, 3), lobes - 13 * cos])
        case "star":
            return _polar(np.tile([1, rng.uniform(0.36, 0.58)], 5))
        case "moon":
            return np.column_stack([np.where(sin > 0, -sin, sin * rng.uniform(0.25, 0.6)), cos])
        case "drop":
            return np.column_stack([sin * np.sin(_ROUND / 2) ** rng.uniform(0.7, 2), -cos])
        case "club":
            stem = 0.7 * np.exp(-(((_ROUND - np.pi) / 0.16) ** 2))
            return _polar(0.4 + 0.6 * np.abs(np.cos(1.5 * _ROUND)) ** rng.uniform(0.4, 0.9) + stem)
        case "bolt":
            half = np.array([(0.6, -1), (0.2, -0.2), (1, -0.2)]) + rng.normal(0, 0.06, (3, 2))
            return np.vstack([half, -half])
        case "dome":
            return np.column_stack([sin, np.minimum(cos, rng.uniform(0, 0.4))])
        case "trapezium":
            cut = rng.uniform(0.4, 0.8)
            return np.array([(cut - 1, -1), (1 - cut * rng.integers(2), -1), (1 - cut * rng.integers(2), 1), (-1, 1)])
        case "parallelogram":
            slant = rng.uniform(0.4, 1) * np.array([[1, 0], [0, 0]])
            half = (np.array([(-1, -1), (1, -1)]) + slant) * (rng.choice([-1, 1]), 1)
            return np.vstack([half, -half])[:, :: rng.choice([1, 1, -1])]
        case "clover":
            leaves = np.abs(np.cos(rng.choice([1.5, 2, 2]) * _ROUND + rng.choice([0, np.pi / 2])))
            return _polar(rng.uniform(0.25, 1.5) + leaves ** rng.uniform(0.4, 1))
        case "blob":
            waves = [rng.normal(0, 0.16) * np.cos(tips * _ROUND + rng.uniform(0, 7)) for tips in range(2, 7)]
            return _polar(np.exp(np.sum(waves, axis=0)))
    raise ValueError(f"no such figure: {kind}")


def _oddity(rng: np.random.Generator) -> Array:
    """A star, a polygon, a cross, an arrow or a lump: something that has no name among the shapes."""
    kind, tips = rng.integers(5), int(rng.integers(4, 8))
    if kind == 0:
        return _polar(np.tile([1, rng.uniform(0.3, 0.6)], tips))
    if kind == 1:
        return _polar(np.ones(rng.choice([5, 6, 6])))[:, :: rng.choice([-1, 1])]
    if kind == 2:
        arm = rng.uniform(0.25, 0.45)
        quarter = np.array([1 - arm * 1j, 1 + arm * 1j, arm + arm * 1j]) * rng.choice([1, np.exp(0.25j * np.pi)])
        return np.concatenate([quarter * 1j**turn for turn in range(4)]).view(float).reshape(-1, 2)
    if kind == 3:
        waist, neck = rng.uniform(0.1, 0.5), rng.uniform(-0.3, 0.4)
        arrow = [(0, -1), (1, neck), (waist, neck), (waist, 1), (-waist, 1), (-waist, neck), (-1, neck)]
        hourglass = [(-1, -1), (1, -1), (waist, 0), (1, 1), (-1, 1), (-waist, 0)]
        return np.array(arrow if rng.random() < 0.5 else hourglass)
    if rng.random() < 0.5:
        return _polar(1 + rng.uniform(0.2, 0.4) * np.cos(tips * _ROUND))
    notch = rng.uniform(0.7, 1) * np.exp(-(((_ROUND - np.pi) / rng.uniform(0.3, 1)) ** 2))
    return _polar(np.roll(1.1 - notch, 18 * rng.integers(4)))


def _polar(radii: Array) -> Array:
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return radii[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
