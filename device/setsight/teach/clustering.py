"""Proposes every card's label from a few. An attribute has up to three values, and a picture shows each card once."""

from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from setsight.arrays import Array
from setsight.game import DECK
from setsight.teach.features import ONE_VALUE, Features, squared_distances
from setsight.vision.classifier import card_probabilities
from setsight.vision.photo.assignment import exclusive

UNNAMED = -1
_VALUES = np.eye(3)
_ORDERS = np.array(list(permutations(range(3))))
_RESTARTS, _ROUNDS = 24, 8
# Groups are found among this many cards and the named ones, so that a label takes no longer with many photos.
_SAMPLE = 160
_NAMED_WEIGHT = 3
# Chances fall with this power of the distance from a group: slowly enough for glare or a smudge.
_TAIL = 4
# Against the whole spread: a screen's cards are so exact that any difference would seem certain.
_LEAST_SPREAD = 0.02
# Against ONE_VALUE: how far apart two values usually are.
_USUAL_GAP = 10
# Against a card's distance from its nearest look-alike in the same picture, which is certainly another card.
_REPEAT = 0.2
# Against the usual distance between groups: this far from all three, it may be no card.
_STRANGE = 0.6
# A model knows an attribute if it is so sure of this share of the cards, and groups them as their looks do.
_MODEL_SURE, _KNOWN = 0.9, 0.8
# How often a model, and the looks, are wrong although they leave no doubt.
_MODEL_ERRS, _LOOKS_ERR = 0.002, 0.03
MISFIT = 0.02
"""A label does not fit if its value has less than this chance."""


@dataclass(frozen=True)
class Opinion:
    """What the cards' looks, a model and the labels that fit say together."""

    chances: Array
    """Count x 4 x 3."""
    disputed: Array
    """Count x 4: the values of labels that do not fit."""
    strangeness: Array
    """How far each card is from its nearest group, against how far groups are from each other."""

    def beliefs(self, named: Array, sources: Array) -> Array:
        """Each card's chances of being each of DECK. What a row lacks of 1 is the doubt that it is a card at all."""
        fixed = named[:, 0] != UNNAMED
        chances = np.where(fixed[:, None, None], _VALUES[named], self.chances)
        beliefs = card_probabilities(np.maximum(chances, 1e-5))
        sources = np.zeros_like(sources) if _each_shown_once(beliefs) else sources
        for source in np.unique(sources):
            beliefs[sources == source] = exclusive(beliefs[sources == source])
        beliefs /= 1 + (self.strangeness[:, None] / _STRANGE) ** 4
        return np.where(fixed[:, None], card_probabilities(chances), beliefs)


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


def judge(features: Features, named: Array, guesses: Array) -> Opinion:
    """`named` is count x 4: the values that someone gave, or UNNAMED. `guesses` is count x 4 x 3, from a model."""
    chosen = np.union1d(
        np.random.default_rng(0).permutation(len(named))[:_SAMPLE], np.flatnonzero(named[:, 0] != UNNAMED)
    )
    judged = [
        _judge(_Looks(squared_distances(measured, measured[chosen]), chosen, same), named[:, i], guesses[:, i])
        for i, (measured, same) in enumerate(zip(features.attributes, ONE_VALUE, strict=True))
    ]
    chances, disputed, strangeness = (np.stack(part, axis=1) for part in zip(*judged, strict=True))
    return Opinion(chances, disputed, strangeness.max(axis=1))


def propose(features: Features, named: Array, guesses: Array) -> Array:
    """The beliefs about cards of which no two are the same."""
    return judge(features, named, guesses).beliefs(named, np.zeros(len(named)))


def are_few(disputed: int, labels: int) -> bool:
    """Whether so many disputed labels may be slips. More mean that the labels, or the groups, are wrong as a whole."""
    return disputed <= max(2, labels / 4)


def _each_shown_once(beliefs: Array) -> bool:
    """Whether the pictures go through the deck once: chance would repeat many of so many cards, and few repeat."""
    sure = beliefs.argmax(axis=1)[beliefs.max(axis=1) > _MODEL_SURE]
    return len(sure) > len(DECK) / 2 and len(np.unique(sure)) >= len(sure) - 1


def _judge(looks: "_Looks", named: Array, guesses: Array) -> tuple[Array, Array, Array]:
    """One attribute's part of an Opinion."""
    fixed = named != UNNAMED
    chances, strangeness = looks.chances(np.full(len(named), UNNAMED), guesses)
    agreed = (chances.argmax(axis=1) == guesses.argmax(axis=1)) & (guesses.max(axis=1) > _MODEL_SURE)
    if known := agreed.mean() >= _KNOWN:
        chances = (guesses + _MODEL_ERRS) * (chances + _LOOKS_ERR)
        chances /= chances.sum(axis=1, keepdims=True)
        strangeness = strangeness * (1 - guesses.max(axis=1)) ** 0.1
    # The labels say which group is which value. Where they leave a choice, the model's order stays.
    fits = chances[fixed][np.arange(fixed.sum()), _ORDERS[:, named[fixed]]]
    chances = chances[:, _ORDERS[fits.sum(axis=1).round(1).argmax()]]
    disputed = fixed & (chances[np.arange(len(named)), named] < MISFIT)
    slips = are_few(disputed.sum(), fixed.sum())
    if fixed.any() and not (known and slips):
        chances, strangeness = looks.chances(np.where(disputed & slips, UNNAMED, named), chances if slips else guesses)
    return chances, disputed, strangeness


@dataclass(frozen=True)
class _Looks:
    """How far each card's look, in one attribute, is from each of a sample."""

    distances: Array
    sample: Array
    same: float

    def chances(self, named: Array, guesses: Array) -> tuple[Array, Array]:
        """Of each value, and each card's strangeness. `guesses` name the groups that nobody has."""
        among, named = self.distances[self.sample], named[self.sample]
        values = self._merged(_k_means(among, named, guesses[self.sample]), named)
        votes = _VALUES[values].T @ np.log(guesses[self.sample] + 0.02)
        namings = [order for order in _ORDERS if (order[named] == named)[named != UNNAMED].all()]
        weights = _weights(max(namings, key=lambda order: votes[range(3), order].sum())[values], named)
        costs, empty = _costs(self.distances, among, weights), ~weights.any(axis=0)
        nearest = costs.min(axis=1)
        costs[:, empty] = nearest[:, None] + _USUAL_GAP * self.same
        spread = np.median(nearest) + _LEAST_SPREAD * max(among.mean(), self.same)
        odds = ((nearest[:, None] + spread) / (costs + spread)) ** _TAIL
        return odds / odds.sum(axis=1, keepdims=True), nearest / (np.median(np.sort(costs, axis=1)[:, 1]) + 1e-9)

    def _merged(self, values: Array, named: Array) -> Array:
        """Groups that hardly differ are one value, unless labels tell them apart. All of Junior's cards are solid."""
        for pair in combinations(range(3), 2):
            keep, other = sorted(pair, key=lambda value: value not in named)
            if keep in values and other in values and other not in named:
                weights = _weights(values, named)[:, pair]
                between = weights.T @ self.distances[self.sample] @ weights
                if between[0, 1] - between.trace() / 2 < self.same:
                    values = np.where(values == other, keep, values)
        return values


def _k_means(distances: Array, named: Array, guesses: Array) -> Array:
    """Each card's group of three: the tightest and most even of several tries that keep what was named."""
    rng, fixed, count = np.random.default_rng(0), named != UNNAMED, len(named)
    best, least, floor = guesses.argmax(axis=1), np.inf, _LEAST_SPREAD * distances.mean() + 1e-12
    for attempt in range(_RESTARTS):
        seeds = [rng.choice(np.flatnonzero(named == value) if value in named else count) for value in range(3)]
        values = np.where(fixed, named, distances[:, seeds].argmin(axis=1) if attempt else guesses.argmax(axis=1))
        for _ in range(_ROUNDS):
            costs = _costs(distances, distances, _weights(values, named))
            values, before = np.where(fixed, named, costs.argmin(axis=1)), values
            if (values == before).all():
                break
        shares = np.bincount(values, minlength=3) / count
        spread = np.sqrt(np.minimum(costs[np.arange(count), values], distances.max()) + floor).mean()
        if (score := np.log(spread) + (shares * np.log(3 * shares + 1e-9)).sum()) < least - 1e-9:
            best, least = values, score
    return best


def _weights(values: Array, named: Array) -> Array:
    """Count x 3: each card's share of its group."""
    weights = _VALUES[values] * np.where(named != UNNAMED, _NAMED_WEIGHT, 1)[:, None]
    return weights / np.maximum(weights.sum(axis=0), 1e-9)


def _costs(distances: Array, among: Array, weights: Array) -> Array:
    """Each card's squared distance from the middle of each group, from its distances to the groups' members."""
    costs = distances @ weights - (weights * (among @ weights)).sum(axis=0) / 2
    return np.where(weights.any(axis=0), np.maximum(costs, 0), np.inf)
