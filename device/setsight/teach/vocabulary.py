"""Decides which standard value each of a deck's own words stands for."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from setsight.arrays import Array
from setsight.errors import DatasetError
from setsight.game import ATTRIBUTES
from setsight.game.words import NAMED, Label, Words, stem

_KEEP_ITS_PLACE = 1e6


def choose_words(labels: Sequence[Label], guesses: Array, before: Words) -> Words:
    """A standard word keeps its meaning, and a word in use its place. A new one takes the value it looks most like.

    `guesses` are a model's chances for each labelled card: count x 4 x 3.
    """
    chosen = {}
    for index, attribute in enumerate(NAMED, 1):
        used = [label[index] for label in labels]
        chosen[attribute] = _place(attribute, list(map(str, used)), guesses[:, index], getattr(before, attribute))
    return Words(**chosen)


def _place(attribute: str, used: list[str], guesses: Array, before: tuple[str, ...]) -> tuple[str, ...]:
    standard = ATTRIBUTES[attribute]
    # The shortest spelling is the singular.
    spellings = {stem(word): word for word in [*sorted(used, key=len, reverse=True), *standard]}
    stems = list(dict.fromkeys(map(stem, used)))
    if len(stems) > len(standard):
        named = ", ".join(spellings[key] for key in stems)
        raise DatasetError(f"a deck has three values of {attribute}, and the labels name {len(stems)}: {named}")
    fit = np.zeros((len(stems), len(standard)))
    for row, key in zip(fit, stems, strict=True):
        row += np.log(guesses[[stem(word) == key for word in used]] + 0.02).mean(axis=0)
        row += [_KEEP_ITS_PLACE * (stem(word) == key) for word in before]
        row += [_KEEP_ITS_PLACE**2 * (stem(word) == key) for word in standard]
    places = max(permutations(range(len(standard)), len(stems)), key=lambda order: fit[range(len(stems)), order].sum())
    words = list(standard)
    for key, place in zip(stems, places, strict=True):
        words[place] = spellings[key]
    return tuple(words)
