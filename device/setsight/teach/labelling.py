"""A dataset in the making: crops, the few labels that a person gave, and what is proposed for the rest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from setsight.arrays import Array, Pixels
from setsight.dataset.folders import FEWEST_CARDS, source_of
from setsight.dataset.store import Store
from setsight.errors import DatasetError
from setsight.game import ATTRIBUTES, DECK, Card
from setsight.game.words import LONGEST_WORD, Label, Words, is_word
from setsight.teach.clustering import UNNAMED, find_disputed, find_repeats, propose
from setsight.teach.features import measure
from setsight.teach.label_file import is_not_a_card
from setsight.teach.vocabulary import choose_words
from setsight.vision.classifier import Classifier
from setsight.vision.load import load_picture
from setsight.vision.medium import medium_of

TRUSTED = 0.8
"""The confidence from which a proposal is learned from."""
_FADED = 6
_Labels = dict[str, Label | None]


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


class Labelling:
    """Each change is saved before it shows. Not safe to share between threads without a lock."""

    def __init__(self, store: Store, base: Classifier) -> None:
        self.store = store
        self._names = sorted(store.paths)
        if not self._names:
            raise DatasetError("no cards to learn from", store.folder)
        crops, medium = [self.crop(name) for name in self._names], medium_of(base.info.screens)
        self._features = measure(crops, medium)
        inputs = np.array([medium.model_input(crop) for crop in crops])
        self._guesses = np.concatenate([base.classify(inputs[i : i + 64]).attributes for i in range(0, len(crops), 64)])
        sources = [source_of(store.paths[name]) for name in self._names]
        self._firsts = find_repeats(self._features, np.unique(sources, return_inverse=True)[1])
        # A screen's paper is exact, so a card on any other was caught while the screen faded.
        papers = self._features.papers
        self._faded = medium.exact & (np.abs(papers - np.median(papers, axis=0)).max(axis=1) > _FADED)
        self._by_hand: _Labels = {name: store.manifest.words.label(card) for name, card in store.filed_by_hand.items()}
        self._undone_by: list[_Labels] = []
        self.words, self.proposals = self._propose(self._labels)
        """The proposals come most doubtful first, and those that a person named last."""

    @property
    def unseen(self) -> list[Card]:
        """The cards that nothing would be learned from."""
        seen = {proposal.card for proposal in self.proposals if proposal.trusted}
        return [card for card in DECK if card not in seen]

    @property
    def disputed(self) -> list[Proposal]:
        """The named cards whose label does not fit the cards that they look like."""
        cards = [(proposal, proposal.card) for proposal in self.proposals if proposal.card]
        if len(cards) < FEWEST_CARDS:
            return []
        rows = np.array([self._names.index(proposal.crops[0]) for proposal, _ in cards])
        named = np.array([card.digits if proposal.named else (UNNAMED,) * 4 for proposal, card in cards])
        return [
            cards[index][0] for index in np.flatnonzero(find_disputed(self._features[rows], named, self._guesses[rows]))
        ]

    @property
    def can_undo(self) -> bool:
        return bool(self._undone_by)

    def crop(self, name: str) -> Pixels:
        return load_picture(self.store.paths[name]).pixels

    def parse(self, text: str) -> Label | None:
        """A label as a person typed it. None is "not a card"."""
        if is_not_a_card(text):
            return None
        try:
            return self.words.parse(text)
        except ValueError as error:
            raise DatasetError(str(error)) from error

    def name(self, labels: Mapping[str, Label | None]) -> None:
        """Labels these crops and their repeats. Raises DatasetError, and changes nothing, if they cannot all hold."""
        changed = before = self._labels
        for given in filter(None, labels.values()):
            if not all(map(is_word, given[1:])):
                raise DatasetError(f"{given}: each value must be one word of at most {LONGEST_WORD} letters")
        for name, label in labels.items():
            repeats = next((proposal.crops for proposal in self.proposals if name in proposal.crops), ())
            changed = changed | {other: label for other in repeats if other in changed and other not in labels}
            changed[name] = label
        self._adopt(changed)
        self._undone_by.append(before)

    def rename(self, attribute: str, old: str, new: str) -> None:
        """Changes a word in every label, as after a typing mistake."""
        if old not in getattr(self.words, attribute):
            raise DatasetError(f"{old!r} is not a {attribute} of this deck")
        place = getattr(self.words, attribute).index(old)

        def renamed(label: Label) -> Label | None:
            if self.words.card(label).digits[list(ATTRIBUTES).index(attribute)] != place:
                return label
            return label._replace(**{attribute: new.strip().lower()})  # type: ignore[arg-type]

        self.name({name: renamed(label) for name, label in self._labels.items() if label})

    def undo(self) -> None:
        if self._undone_by:
            self._adopt(self._undone_by[-1])
            self._undone_by.pop()

    def file(self) -> None:
        """Moves each crop to its card's folder, ready for training. The doubtful ones stay unsorted."""
        self.store.save(
            replace(self.store.manifest, words=self.words, labels=self.store.manifest.labels | self._labels)
        )
        cards = {name: p.card if p.trusted else None for p in self.proposals for name in p.crops}
        self.store.file({name: card for name, card in cards.items() if self.store.filed_by_hand.get(name, 0) != card})

    @property
    def _labels(self) -> _Labels:
        stored = self.store.manifest.labels
        return {name: label for name, label in (stored | self._by_hand).items() if name in self.store.paths}

    def _adopt(self, labels: _Labels) -> None:
        words, proposals = self._propose(labels)
        manifest = self.store.manifest
        gone = {name: label for name, label in manifest.labels.items() if name not in self.store.paths}
        # From here on the manifest speaks for a crop that was filed by hand, until someone moves it again.
        taken_over = {name: [self.store.paths[name].parent.name] for name in self._by_hand}
        self.store.save(replace(manifest, words=words, labels=gone | labels, proposed=manifest.proposed | taken_over))
        self._by_hand, self.words, self.proposals = {}, words, proposals

    def _propose(self, labels: _Labels) -> tuple[Words, list[Proposal]]:
        rows = {name: row for row, name in enumerate(self._names)}
        given = {rows[name]: label for name, label in labels.items() if label}
        words = choose_words(list(given.values()), self._guesses[list(given)], self.store.manifest.words)
        known = {rows[name]: label and words.card(label) for name, label in labels.items()}
        groups = self._groups(known)
        rejected = [
            Proposal(self._named(crops), None, 1, True, 0) for crops in groups if known.get(crops[0], 1) is None
        ]
        groups = [crops for crops in groups if known.get(crops[0], 1) is not None]
        if not groups:
            return words, rejected
        firsts = np.array([crops[0] for crops in groups])
        named = np.array([card.digits if (card := known.get(row)) else (UNNAMED,) * 4 for row in firsts.tolist()])
        beliefs = propose(self._features[firsts], named, self._guesses[firsts])
        proposals = [
            self._proposal(crops, row, crops[0] in known, named) for crops, row in zip(groups, beliefs, strict=True)
        ]
        return words, sorted(proposals, key=lambda p: (p.named, p.confidence / 2**p.new_values)) + rejected

    def _groups(self, known: Mapping[int, Card | None]) -> list[list[int]]:
        """The repeats of each card, a labelled one first. Crops that a person told apart are no repeats."""
        groups: dict[tuple[int, Card | None], list[int]] = {}
        for row, card in known.items():
            groups.setdefault((int(self._firsts[row]), card), []).append(row)
        homes = {first: crops for (first, _), crops in groups.items()}
        for row, first in enumerate(self._firsts.tolist()):
            if row not in known and not self._faded[row]:
                (homes.get(first) or groups.setdefault((first, None), [])).append(row)
        return list(groups.values())

    def _proposal(self, crops: list[int], beliefs: Array, is_named: bool, named: Array) -> Proposal:
        card = DECK[int(beliefs.argmax())]
        new_values = sum(value not in given for value, given in zip(card.digits[1:], named.T[1:], strict=True))
        return Proposal(self._named(crops), card, float(beliefs.max()), is_named, new_values)

    def _named(self, rows: Iterable[int]) -> tuple[str, ...]:
        return tuple(self._names[row] for row in rows)
