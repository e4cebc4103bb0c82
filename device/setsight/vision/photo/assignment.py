"""Assigns a different card to each place, since a deck holds each card once."""

from collections import Counter

import numpy as np

from setsight.arrays import Array
from setsight.game import DECK, Card
from setsight.vision.classifier import card_probabilities
from setsight.vision.photo.thresholds import Confidence
from setsight.vision.reading import SURE


def assign_cards(attributes: Array) -> tuple[Array, Array]:
    """A different card for each place (at most 81), as indices into DECK, and the probability of each."""
    chances = card_probabilities(np.maximum(attributes, Confidence.LEAST_ATTRIBUTE_CHANCE))
    chances /= chances.sum(axis=1, keepdims=True)
    beliefs = exclusive(chances)
    chosen = beliefs.argmax(axis=1)
    if len(set(chosen.tolist())) < len(chosen):
        chosen = _surest_first(beliefs.copy())
    return chosen, np.minimum(beliefs[np.arange(len(beliefs)), chosen], _not_swapped(chances[:, chosen]))


def _surest_first(open_choices: Array) -> Array:
    chosen = np.zeros(len(open_choices), int)
    for _ in range(len(chosen)):
        place, card = divmod(int(open_choices.argmax()), len(DECK))
        chosen[place] = card
        open_choices[place], open_choices[:, card] = -1, -1
    return chosen


def _not_swapped(chances: Array) -> Array:
    """The chance that each place should not trade cards with another, which belief propagation overrates."""
    against_own = chances / np.diagonal(chances)[:, None]
    return 1 / (against_own * against_own.T).sum(axis=1)


def exclusive(chances: Array) -> Array:
    """Each place's probabilities given the others', by belief propagation over the matching of places to cards."""
    free = np.ones_like(chances)
    exempt = Confidence.TWICE * chances.max(axis=1, keepdims=True, initial=0)
    for _ in range(Confidence.ROUNDS):
        weights = chances * free
        claims = chances / (weights.sum(axis=1, keepdims=True) - weights + exempt)
        free, before = 1 / (1 + claims.sum(axis=0) - claims), free
        if (np.abs(free - before) < Confidence.CONVERGED * free).all():
            break
    weights = chances * free
    # A place's exemption counts against it only as far as another place wants its card.
    contested = 1 - np.take_along_axis(free, chances.argmax(axis=1)[:, None], axis=1)
    return weights / (weights.sum(axis=1, keepdims=True) + exempt * contested)


def find_duplicates(attributes: Array) -> dict[int, Card]:
    """By place, the cards that two places or more would each surely be, but for the others."""
    chances = card_probabilities(attributes)
    sure = {at: DECK[row.argmax()] for at, row in enumerate(chances) if row.max() >= SURE}
    copies = Counter(sure.values())
    return {at: card for at, card in sure.items() if copies[card] > 1}
