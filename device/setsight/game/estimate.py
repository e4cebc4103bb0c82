"""Simulated figures and their 95% confidence intervals."""

from dataclasses import dataclass
from math import sqrt

from setsight.arrays import Array

_Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def share(hits: int, trials: int) -> Estimate:
    """With Wilson's interval, which stays honest when the hits are few or none."""
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(hits / trials, centre - margin if hits else 0.0, centre + margin if hits < trials else 1.0)


def ratio(above: Array, below: Array, times: Array) -> Estimate | None:
    """The sum of `above` over the sum of `below`, where each pair came up `times` times; None if too few count.

    The interval is the delta method's. Where `below` is 1 this is a mean, with the usual normal interval.
    """
    trials = int(times[below > 0].sum())
    if trials < 2:
        return None
    total = float((below * times).sum())
    value = float((above * times).sum()) / total
    margin = _Z * sqrt(((above - value * below) ** 2 * times).sum() * trials / (trials - 1)) / total
    return Estimate(value, max(value - margin, 0.0), value + margin)
