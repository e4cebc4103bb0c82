"""Proposes every card's label from a few. Each attribute has three values, and a deck holds each card once."""

from itertools import permutations

import numpy as np

from setsight.arrays import Array
from setsight.game import DECK
from setsight.teach.features import Features, squared_distances
from setsight.vision.classifier import card_probabilities
from setsight.vision.photo.assignment import exclusive

UNNAMED = -1
_VALUES = np.eye(3)
_ONE_HOT = _VALUES[np.array([card.digits for card in DECK])]
_RESTARTS, _ROUNDS, _DECK_ROUNDS = 24, 8, 4
_NAMED_WEIGHT = 3
# Chances fall with this power of the distance from a group: slowly enough for glare or a smudge.
_TAIL = 4
# Against the whole spread: a screen's cards are so exact that any difference would seem certain.
_LEAST_SPREAD = 0.02
# Against a card's distance from its nearest look-alike in the same picture, which is certainly another card.
_REPEAT = 0.2
# Against the usual distance between groups: this far from all three, it may be no card.
_STRANGE = 0.6
_DISPUTED = 0.01


def find_repeats(features: Features, sources: Array) -> Array:
    """For each crop, the first that shows the same card."""
    apart = squared_distances(features.looks, features.looks)
    same_picture = (sources[:, None] == sources) & ~np.eye(len(features), dtype=bool)
    nearest = np.where(same_picture, apart, np.inf).min(axis=1)
    reach = _REPEAT * np.quantile(nearest[np.isfinite(nearest)], 0.1) if same_picture.any() else 0
    # Alike as a whole is not enough: a small symbol's shape is a small part of its card.
    alike = apart <= reach
    for measured in features.attributes:
        distances = squared_distances(measured, measured)
        alike &= distances <= 0.1 * distances.mean() + 1e-6
    firsts = np.arange(len(features))
    for crop in firsts[1:]:
        earlier = np.flatnonzero(alike[crop, :crop] & (firsts[:crop] == np.arange(crop)))
        firsts[crop] = earlier[np.argmin(apart[crop, earlier])] if len(earlier) else crop
    return firsts


def propose(features: Features, named: Array, guesses: Array) -> Array:
    """Each card's chances of being each of DECK. What a row lacks of 1 is the doubt that it is a card at all.

    `named` is count x 4: the values that someone gave, or UNNAMED. `guesses` is count x 4 x 3, from a model, and
    serves only to name the groups that nobody has.
    """
    distances = [squared_distances(measured, measured) for measured in features.attributes]
    groups = np.stack([_group(apart, named[:, i], guesses[:, i]) for i, apart in enumerate(distances)], axis=1)
    fixed = named[:, 0] != UNNAMED
    for _ in range(_DECK_ROUNDS):
        judged = [_chances(apart, groups[:, i], fixed) for i, apart in enumerate(distances)]
        chances = np.stack([chance for chance, _ in judged], axis=1)
        chances[fixed] = _VALUES[named[fixed]]
        beliefs = exclusive(card_probabilities(np.maximum(chances, 1e-5)))
        beliefs[fixed] = card_probabilities(chances[fixed])
        groups = np.tensordot(beliefs, _ONE_HOT, axes=1)
    strangeness = np.max([strange for _, strange in judged], axis=0) * ~fixed
    return beliefs / (1 + (strangeness[:, None] / _STRANGE) ** 4)


def find_disputed(features: Features, named: Array, guesses: Array) -> Array:
    """Which named cards plainly lie in a group that the other labels, or their own, call something else."""
    fixed, disputed = named[:, 0] != UNNAMED, np.zeros(len(named), bool)
    for attribute, measured in enumerate(features.attributes):
        distances, given = squared_distances(measured, measured), named[fixed, attribute]
        groups = _group(distances, np.full(len(named), UNNAMED), guesses[:, attribute])
        chances = _chances(distances, groups, np.zeros_like(fixed))[0][fixed]
        fits = (chances[np.arange(len(given)), np.take(order, given)] for order in permutations(range(3)))
        disputed[fixed] |= max(fits, key=np.sum) < _DISPUTED
    return disputed


def _group(distances: Array, named: Array, guesses: Array) -> Array:
    """Three groups by k-means, one-hot: the tightest and most even of several tries that keep what was named."""
    rng, fixed, count = np.random.default_rng(0), named != UNNAMED, len(named)
    best, least = guesses.argmax(axis=1), np.inf
    for attempt in range(_RESTARTS):
        seeds = [rng.choice(np.flatnonzero(named == value) if value in named else count) for value in range(3)]
        values = distances[:, seeds].argmin(axis=1) if attempt else guesses.argmax(axis=1)
        for _ in range(_ROUNDS):
            values = np.where(fixed, named, values)
            costs = _costs(distances, _VALUES[values], fixed)
            values = np.where(fixed, named, costs.argmin(axis=1))
        shares = np.bincount(values, minlength=3) / count
        spread = np.sqrt(costs[np.arange(count), values] + _LEAST_SPREAD * distances.mean() + 1e-12).mean()
        if (score := np.log(spread) + (shares * np.log(3 * shares + 1e-9)).sum()) < least - 1e-9:
            best, least = values, score
    votes = _VALUES[best].T @ np.log(guesses + 0.02)
    namings = [order for order in permutations(range(3)) if all(order[value] == value for value in named[fixed])]
    return _VALUES[np.array(max(namings, key=lambda order: votes[range(3), order].sum()))[best]]


def _costs(distances: Array, groups: Array, fixed: Array) -> Array:
    """Each card's squared distance from the middle of each group."""
    weights = groups * np.where(fixed, _NAMED_WEIGHT, 1)[:, None]
    sizes = weights.sum(axis=0)
    weights = weights / np.maximum(sizes, 1e-9)
    mean = distances @ weights
    return np.where(sizes > 0.5, np.maximum(mean - (weights * mean).sum(axis=0) / 2, 0), distances.max() + 1)


def _chances(distances: Array, groups: Array, fixed: Array) -> tuple[Array, Array]:
    """Of each value; and how far each card is from its nearest group, against how far groups are from each other."""
    costs = _costs(distances, groups, fixed)
    nearest, second = np.sort(costs, axis=1)[:, :2].T
    spread = np.median(nearest) + _LEAST_SPREAD * distances.mean() + 1e-9
    odds = ((nearest[:, None] + spread) / (costs + spread)) ** _TAIL
    return odds / odds.sum(axis=1, keepdims=True), nearest / (np.median(second) + 1e-9)
