"""Suggests a label for every crop from the few that a person gave, and tells which of those do not fit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from setsight.arrays import Array
from setsight.dataset.folders import FEWEST_CARDS, deck_of, source_of
from setsight.game import ATTRIBUTES, DECK, Card
from setsight.game.words import NAMED
from setsight.teach.clustering import MISFIT, UNNAMED, find_repeats, judge
from setsight.teach.features import Features, measure
from setsight.vision.classifier import Classifier
from setsight.vision.load import load_picture
from setsight.vision.medium import medium_of

TRUSTED = 0.8
"""The confidence from which a proposal is learned from."""
_FADED = 6
_BATCH = 64
_PLAINLY = 0.95
_Known = Mapping[str, Card | None]


@dataclass(frozen=True)
class Proposal:
    crops: tuple[str, ...]
    """The names of the crops that show this one card."""
    card: Card | None
    """None for what a person said is not a card."""
    confidence: float
    named: bool
    """Whether a person gave the label."""
    new_values: int
    """How many of its colour, fill and shape no label has named yet."""

    @property
    def trusted(self) -> bool:
        return self.card is not None and self.confidence >= TRUSTED


@dataclass(frozen=True)
class Suggestions:
    proposals: list[Proposal]
    """The most doubtful come first, and those that a person named last."""
    disputed: list[Proposal]
    """The named cards whose label does not fit the cards that they look like."""
    _chances_by_others: Callable[[str], tuple[Array, Array]] = field(repr=False)

    @property
    def deck(self) -> list[Card]:
        """The cards that this deck can have."""
        return deck_of([proposal.card for proposal in self.proposals if proposal.card and proposal.trusted])

    @property
    def unnamed(self) -> dict[str, int]:
        """By attribute, how many of the deck's values no label names."""
        deck, named = self.deck, [proposal.card for proposal in self.proposals if proposal.card and proposal.named]
        return {name: len({getattr(c, name) for c in deck} - {getattr(c, name) for c in named}) for name in NAMED}

    def misfits(self, crop: str, card: Card) -> dict[str, int]:
        """The attributes in which the crop is plainly not this card, each with the value that it looks like."""
        chances, named = self._chances_by_others(crop)
        return {
            name: int(chance.argmax())
            for name, chance, given, value in zip(ATTRIBUTES, chances, named, card.digits, strict=True)
            # Between two values that nobody has named, the label decides.
            if chance[value] < MISFIT and (name not in NAMED or value in given or chance.argmax() in given)
        }

    def named_like(self, crop: str) -> dict[str, int]:
        """The values that the crop plainly shares with other labelled cards."""
        chances, named = self._chances_by_others(crop)
        return {
            name: int(chance.argmax())
            for name, chance, given in zip(ATTRIBUTES, chances, named, strict=True)
            if name in NAMED and chance.max() > _PLAINLY and chance.argmax() in given
        }


class Suggester:
    """Measures each crop once, so that a new label costs little."""

    def __init__(self, base: Classifier) -> None:
        self._base, self._medium = base, medium_of(base.info.screens)
        self._measured: dict[str, tuple[Features, Array]] = {}
        self._rows: dict[str, int] = {}

    def show(self, paths: Mapping[str, Path]) -> None:
        """The crops that there now are, by name."""
        new = [name for name in paths if name not in self._measured]
        for batch in (new[start : start + _BATCH] for start in range(0, len(new), _BATCH)):
            crops = [load_picture(paths[name]).pixels for name in batch]
            features = measure(crops, self._medium)
            guesses = self._base.classify(np.array(list(map(self._medium.model_input, crops)))).attributes
            self._measured |= {name: (features[np.array([row])], guesses[row]) for row, name in enumerate(batch)}
        self._rows = {name: row for row, name in enumerate(sorted(paths))}
        if not paths:
            return
        self._features = Features.join([self._measured[name][0] for name in self._rows])
        self._guesses = self.guesses(list(self._rows))
        self._sources = np.unique([source_of(paths[name]) for name in self._rows], return_inverse=True)[1]
        self._firsts = find_repeats(self._features, self._sources)
        # A screen's paper is exact, so a card on any other was caught while the screen faded.
        papers = self._features.papers
        self._faded = self._medium.exact & (np.abs(papers - np.median(papers, axis=0)).max(axis=1) > _FADED)

    def guesses(self, names: Sequence[str]) -> Array:
        """The model's own chances for each crop: count x 4 x 3."""
        return np.reshape([self._measured[name][1] for name in names], (-1, len(ATTRIBUTES), 3))

    def suggest(self, known: _Known) -> Suggestions:
        """`known` are the labels that a person gave. None is "not a card"."""
        known = {name: card for name, card in known.items() if name in self._rows}
        groups, by_others = self._groups(known), partial(self._chances_by_others, known)
        rejected = [Proposal(crops, None, 1, True, 0) for crops in groups if known.get(crops[0], 1) is None]
        if not (groups := [crops for crops in groups if known.get(crops[0], 1) is not None]):
            return Suggestions(rejected, [], by_others)
        rows, named = self._rows_and_values(groups, known)
        opinion = judge(self._features[rows], named, self._guesses[rows])
        proposals = [
            _proposal(crops, beliefs, crops[0] in known, named)
            for crops, beliefs in zip(groups, opinion.beliefs(named, self._sources[rows]), strict=True)
        ]
        # Among a few cards, the groups are too uncertain to dispute a person.
        misfit = opinion.disputed.any(axis=1) & (len(groups) >= FEWEST_CARDS)
        disputed = [proposals[row] for row in np.flatnonzero(misfit)]
        proposals = _merged([proposal for proposal in proposals if proposal not in disputed]) + disputed
        proposals.sort(key=lambda proposal: (proposal.named, proposal.confidence / 2**proposal.new_values))
        return Suggestions(proposals + rejected, disputed, by_others)

    def _chances_by_others(self, known: _Known, crop: str) -> tuple[Array, Array]:
        """The crop's chances (4 x 3) without its own label, and each attribute's values among the other labels."""
        own = next((crops for crops in self._groups(known) if crop in crops), ())
        known = {name: card for name, card in known.items() if name not in own}
        others = [crops for crops in self._groups(known) if crop not in crops and known.get(crops[0], 1) is not None]
        rows, named = self._rows_and_values([(crop,), *others], known)
        if len(rows) < FEWEST_CARDS:
            return np.full((len(ATTRIBUTES), 3), 1 / 3), named.T
        return judge(self._features[rows], named, self._guesses[rows]).chances[0], named.T

    def _rows_and_values(self, groups: list[tuple[str, ...]], known: _Known) -> tuple[Array, Array]:
        values = [card.digits if (card := known.get(crops[0])) else (UNNAMED,) * len(ATTRIBUTES) for crops in groups]
        return np.array([self._rows[crops[0]] for crops in groups]), np.array(values)

    def _groups(self, known: _Known) -> list[tuple[str, ...]]:
        """The crops that look the same, a labelled one first. Crops that a person told apart are no repeats."""
        groups: dict[tuple[int, Card | None], list[str]] = {}
        for name, card in known.items():
            groups.setdefault((int(self._firsts[self._rows[name]]), card), []).append(name)
        homes = {first: crops for (first, _), crops in groups.items()}
        for name, row in self._rows.items():
            if name not in known and not self._faded[row]:
                first = int(self._firsts[row])
                (homes.get(first) or groups.setdefault((first, None), [])).append(name)
        return list(map(tuple, groups.values()))


def _proposal(crops: tuple[str, ...], beliefs: Array, is_named: bool, named: Array) -> Proposal:
    card = DECK[int(beliefs.argmax())]
    new_values = sum(value not in given for value, given in zip(card.digits[1:], named.T[1:], strict=True))
    return Proposal(crops, card, float(beliefs.max()), is_named, new_values)


def _merged(proposals: list[Proposal]) -> list[Proposal]:
    """A card looks different in each real photo, so its repeats are also known by being trusted as the same card."""
    merged: list[Proposal] = []
    homes: dict[Card | None, int] = {}
    for proposal in sorted(proposals, key=lambda proposal: (not proposal.named, -proposal.confidence)):
        home = homes.setdefault(proposal.card, len(merged)) if proposal.trusted else None
        if home is None or home == len(merged) or proposal.named:
            merged.append(proposal)
        else:
            merged[home] = replace(merged[home], crops=merged[home].crops + proposal.crops)
    return merged
