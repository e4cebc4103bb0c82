"""Which exposure and white balance make the cards' paper a light, neutral grey. Arithmetic only: no camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from setsight.arrays import Corners, Pixels
from setsight.vision.crop import crop_cards, paper_white
from setsight.vision.pyramid import Pyramid

TARGET = 200
"""The paper's brightest channel, of 255. Stripes vanish when it clips."""
_CLIPPED, _TOO_DARK_FOR_COLOUR = 250, 40
# In uneven light the brightest card may stand this far above the target, and the median one fall this far below.
_HEADROOM, _SACRIFICE = 1.08, 1.4
_GAMMA = 2.2
# This one is lower, since the camera's colour matrix amplifies a change of gains, and the full step would overshoot.
_COLOUR_GAMMA = 1.4
_COLOUR_GAINS = (0.7, 5.0)
# Longer exposures cost frames, so they wait until the gain is noisy.
_BRISK_US, _NOISY_GAIN = 40_000, 8
LONGEST_US = 80_000


@dataclass(frozen=True)
class Paper:
    """How the cards' paper looks."""

    level: float
    red: float = 1
    blue: float = 1
    """Against green."""

    @classmethod
    def measure(cls, pixels: Pixels, cards: Sequence[Corners]) -> Self:
        whites = paper_white(crop_cards(Pyramid(pixels), np.array(cards, np.float32)))
        levels = whites.max(axis=1)
        median = np.median(levels)
        level = _CLIPPED if median >= _CLIPPED else np.clip(levels.max() / _HEADROOM, median, median * _SACRIFICE)
        if not _TOO_DARK_FOR_COLOUR < median < _CLIPPED:
            return cls(float(level))
        blue, _, red = np.median(whites / whites[:, 1:2], axis=0).tolist()
        return cls(float(level), red, blue)

    def resembles(self, other: "Paper", level: float, colour: float) -> bool:
        """Whether brightness and colour differ by no more than these shares."""
        tint = max(abs(self.red / other.red - 1), abs(self.blue / other.blue - 1))
        return abs(self.level / other.level - 1) <= level and tint <= colour

    @property
    def on_target(self) -> bool:
        """Metering stops here."""
        return self.resembles(Paper(TARGET), 0.04, 0.03)

    @property
    def acceptable(self) -> bool:
        """Metering starts again only outside this wider band, so that it does not hunt."""
        return self.resembles(Paper(TARGET), 0.11, 0.08)


@dataclass(frozen=True)
class Exposure:
    time_us: int
    gain: float
    red_gain: float
    blue_gain: float

    def matches(self, other: "Exposure", line_us: int = 40) -> bool:
        """Whether they are the same but for a sensor's rounding, to whole lines and to steps of gain."""
        return (
            math.isclose(self.time_us, other.time_us, rel_tol=0.02, abs_tol=line_us)
            and math.isclose(self.gain, other.gain, rel_tol=0.04)
            and math.isclose(self.red_gain, other.red_gain, rel_tol=0.02)
            and math.isclose(self.blue_gain, other.blue_gain, rel_tol=0.02)
        )


@dataclass(frozen=True)
class Limits:
    shortest_us: int
    least_gain: float
    most_gain: float
    flicker_us: int
    """The period of the lamps' flicker, or 0."""


def corrected(exposure: Exposure, paper: Paper, limits: Limits) -> Exposure:
    """One step from the exposure that gave this paper towards the target."""
    # Clipped paper does not tell how much too bright it is.
    factor = 0.35 if paper.level >= _CLIPPED else min((TARGET / paper.level) ** _GAMMA, 8)
    total = exposure.time_us * exposure.gain * factor
    time_us = _time_for(total, limits)
    return Exposure(
        time_us,
        _clamp(total / time_us, limits.least_gain, limits.most_gain),
        _clamp(exposure.red_gain / paper.red**_COLOUR_GAMMA, *_COLOUR_GAINS),
        _clamp(exposure.blue_gain / paper.blue**_COLOUR_GAMMA, *_COLOUR_GAINS),
    )


def _time_for(total: float, limits: Limits) -> int:
    """Time before gain, and whole flicker periods unless even one is too long."""
    longest = LONGEST_US if total > _BRISK_US * _NOISY_GAIN else _BRISK_US
    time_us = round(_clamp(total / limits.least_gain, max(limits.shortest_us, 1), longest))
    return time_us - time_us % limits.flicker_us if 0 < limits.flicker_us <= time_us else time_us


def _clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
