"""Proposes every card's label from a few. An attribute has up to three values, and a picture shows each card once."""

from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES, DECK
from setsight.game.card import NUMBER
from setsight.teach.embedding import Looks
from setsight.teach.fitting import SYMBOLS, fit_means
from setsight.vision.embedding import Embeddings
from setsight.vision.model import EMBEDDED
from setsight.vision.photo.assignment import exclusive

UNNAMED = -1
MISFIT = 0.02
"""A label does not fit if its value has less than this chance."""
_VALUES = np.eye(3)
_ORDERS = np.array(list(permutations(range(3))))
_DIGITS = np.array([card.digits for card in DECK])
_RESTARTS, _ROUNDS, _REFITS, _FOLDS = 12, 8, 4, 9
# What a grouping loses by each label that it contradicts, against the log odds of its usual card.
_CONTRADICTION = 1
# The log odds of each other's value from which two groups are one.
_SAME = 1
_NO_REPEATS, _FEW_REPEATS = 0.15, 0.6


@dataclass(frozen=True)
class Opinion:
    """Each card's chances of being each of DECK."""

    by_looks: Array
    beliefs: Array
    """Given its label too, and the other cards of its picture."""

    @property
    def chances(self) -> Array:
        """Count x 4 x 3, by the looks."""
        return np.asarray(np.einsum("cd,dav->cav", self.by_looks, _VALUES[_DIGITS]))

    def disputed(self, named: Array) -> Array:
        """Whether each card has a label that does not fit."""
        given = np.take_along_axis(self.chances, named[..., None], axis=2)[..., 0]
        return np.asarray(((named != UNNAMED) & (given < MISFIT)).any(axis=1))


def judge(looks: Looks, named: Array, sources: Array) -> Opinion:
    """`named` is count x 4: the values that someone gave, or UNNAMED. `sources` tells the cards' pictures apart."""
    cards, fixed = looks.embeddings, named[:, NUMBER] != UNNAMED
    values = [_grouped(cards.attribute(at), named[:, at + 1], looks.guesses[:, at + 1]) for at in range(EMBEDDED)]
    symbols, learned = np.ravel_multi_index(values, (3,) * EMBEDDED), np.ones(len(named), bool)
    labelled = np.eye(len(DECK))[np.ravel_multi_index(tuple(named[fixed].T), (3,) * len(ATTRIBUTES))]
    for _ in range(_REFITS):
        chances = _by_the_others(cards, symbols, learned)
        by_looks = (looks.guesses[:, NUMBER, :, None] * chances[:, None]).reshape(-1, len(DECK))
        alone = np.maximum(by_looks, 1e-9)
        alone[fixed] = labelled + 1e-9
        repeats = _repeats_against_chance(alone)
        opinion = Opinion(by_looks, _each_once(alone, sources * (repeats > _NO_REPEATS)))
        opinion.beliefs[fixed] = labelled
        # Most people photograph a deck once, so a few repeats are a sign of wrong guesses, though no proof.
        likeliest = _each_once(alone, sources * (repeats > _FEW_REPEATS)).argmax(axis=1)
        symbols = np.where(fixed, alone.argmax(axis=1), likeliest) % len(SYMBOLS)
        learned = ~opinion.disputed(named)
    return opinion


def _by_the_others(cards: Embeddings, symbols: Array, learned: Array) -> Array:
    """Each card's chances of SYMBOLS by a fit that leaves it out, so that a wrong guess cannot confirm itself."""
    chances, folds = np.full((len(symbols), len(SYMBOLS)), 1 / len(SYMBOLS)), symbols.argsort().argsort() % _FOLDS
    for fold in np.unique(folds):
        if (others := learned & (folds != fold)).any():
            chances[folds == fold] = fit_means(cards[others], symbols[others]).chances(cards[folds == fold])
    return chances


def are_few(disputed: int, labels: int) -> bool:
    """Whether so many disputed labels may be slips. More mean that the labels, or the groups, are wrong as a whole."""
    return disputed <= max(2, labels / 4)


def _each_once(chances: Array, groups: Array) -> Array:
    """Given that no group holds a card twice."""
    beliefs = chances.copy()
    for group in np.unique(groups):
        beliefs[groups == group] = exclusive(chances[groups == group])
    return beliefs


def _repeats_against_chance(beliefs: Array) -> float:
    """How many cards repeat, as a share of those that would in deals from a shuffled deck. It takes half a deck."""
    count, distinct = len(beliefs), len(np.unique(beliefs.argmax(axis=1)))
    by_chance = count - len(DECK) * (1 - np.exp(-count / len(DECK)))
    return (count - distinct) / by_chance if count > len(DECK) / 2 else 1


def _grouped(cards: Embeddings, named: Array, guesses: Array) -> Array:
    """Each card's value of one attribute. `guesses` name the groups that nobody has."""
    values = _merged(cards, _k_means(cards, named, guesses), named)
    votes = _VALUES[values].T @ np.log(guesses + 0.02)
    namings = [order for order in _ORDERS if (order[named] == named)[named != UNNAMED].all()]
    return np.asarray(max(namings, key=lambda order: votes[range(3), order].sum())[values])


def _k_means(cards: Embeddings, named: Array, guesses: Array) -> Array:
    """Each card's group of three: the tightest and most even of several tries that keep what was named."""
    rng, fixed, count = np.random.default_rng(0), named != UNNAMED, len(named)
    tries = []
    for attempt in range(_RESTARTS):
        seeds = [rng.choice(np.flatnonzero(named == value) if value in named else count) for value in range(3)]
        odds, values = cards.log_odds(cards.points[seeds]) if attempt else guesses, np.full(count, UNNAMED)
        for _ in range(_ROUNDS):
            values, before = np.where(fixed, named, odds.argmax(axis=1)), values
            if (values == before).all():
                break
            odds = cards.log_odds(cards.means(_VALUES[values]))
        shares, contradicted = np.bincount(values) / count, fixed & (odds.argmax(axis=1) != named)
        tightness = odds[np.arange(count), values].mean() - shares @ np.log(shares + 1e-9)
        tries.append((tightness - _CONTRADICTION * contradicted.sum(), values))
    return max(tries, key=lambda one: one[0])[1]


def _merged(cards: Embeddings, values: Array, named: Array) -> Array:
    """Groups that look the same are one value, unless labels tell them apart. All of Junior's cards are solid."""
    for pair in combinations(range(3), 2):
        keep, other = sorted(pair, key=lambda value: value not in named)
        if keep in values and other in values and other not in named:
            odds = cards.log_odds(cards.means(_VALUES[values]))
            if np.median(np.append(odds[values == other, keep], odds[values == keep, other])) > _SAME:
                values = np.where(values == other, keep, values)
    return values
