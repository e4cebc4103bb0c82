"""The labelling that several requests may work on at once, and what the page is told of it."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from setsight.errors import DatasetError
from setsight.game import ATTRIBUTES
from setsight.game.words import LONGEST_WORD, Label, Words, is_word, stem
from setsight.teach.labelling import Labelling, Query
from setsight.teach.progress import check_enough, is_doubtful, named_words, still_to_do
from setsight.teach.suggestions import Proposal
from setsight.vision.saving import encode_jpeg

_LONGEST_SIDE, _QUALITY = 480, 90


class WouldMergeError(DatasetError):
    """A word would be renamed to one that is in use."""


class ReviewSession:
    """Whatever cannot be done raises SetsightError, and changes nothing."""

    def __init__(self, labelling: Labelling) -> None:
        self._labelling, self._lock, self._closed = labelling, threading.RLock(), False
        self._crops: dict[str, str] = {}
        self.frozen: str | None = None
        """While set, the reason why nothing may change."""
        self.changes = 0

    def describe(self) -> dict[str, Any]:
        with self.reading() as labelling:
            return describe(labelling)

    def jpeg(self, crop: str) -> bytes:
        with self.reading() as labelling:
            pixels = labelling.crop(self._name_of(crop))
        return encode_jpeg(pixels, _LONGEST_SIDE, _QUALITY)

    def queries(self, crop: str, typed: Label) -> list[Query]:
        with self.reading() as labelling:
            return labelling.queries(self._name_of(crop), _label(typed))

    def name(self, crop: str, typed: Label | None, insist: bool = False) -> None:
        with self.changing() as labelling:
            labelling.name({self._name_of(crop): typed and _label(typed)}, insist)

    def rename(self, attribute: str, old: str, new: str, merge: bool = False) -> None:
        with self.changing() as labelling:
            if old not in (words := named_words(labelling)[attribute]):
                raise DatasetError(f"no label has the word {old!r}")
            new = _word(new)
            if not merge and (taken := [word for word in words if word != old and stem(word) == stem(new)]):
                raise WouldMergeError(f"“{taken[0]}” is in use already, so “{old}” and “{taken[0]}” would become one")
            labelling.rename(attribute, old, new)

    def undo(self) -> None:
        with self.changing() as labelling:
            labelling.undo()

    def hand_in(self, force: bool = False) -> None:
        """Closes the session if there is enough to train on."""
        with self.changing() as labelling:
            check_enough(labelling, force)
            self.close()

    def close(self) -> None:
        """Waits for a change that is being saved, and refuses any more."""
        with self._lock:
            self._closed = True

    @contextmanager
    def reading(self) -> Iterator[Labelling]:
        with self._lock:
            if self._closed:
                raise DatasetError("the review is over: look at the terminal")
            yield self._labelling

    @contextmanager
    def changing(self) -> Iterator[Labelling]:
        with self.reading() as labelling:
            if self.frozen:
                raise DatasetError(self.frozen)
            yield labelling
            self.changes += 1

    def _name_of(self, crop: str) -> str:
        paths = self._labelling.store.paths
        if self._crops.get(crop) not in paths:
            self._crops = {crop_id(name): name for name in paths}
        if crop not in self._crops:
            raise DatasetError("that card is not in this review: reload the page")
        return self._crops[crop]


def _label(typed: Label) -> Label:
    return Label(typed.number, *map(_word, typed[1:]))


def _word(typed: str) -> str:
    """Spaces and commas part a label's words, so "Light blue" becomes "light-blue"."""
    word = "-".join(typed.lower().replace(",", " ").split())
    if not is_word(word):
        raise DatasetError(f"a word needs 1 to {LONGEST_WORD} letters, digits or signs")
    return word


def describe(labelling: Labelling) -> dict[str, Any]:
    """Values go as words, since a word's place may change until it is first used."""
    numbers, disputed = list(map(str, ATTRIBUTES["number"])), labelling.disputed
    return {
        "cards": [_card(proposal, labelling.words, proposal in disputed) for proposal in labelling.proposals],
        "words": {"number": numbers, **labelling.words.to_dict()},
        "named_words": named_words(labelling),
        "longest_word": LONGEST_WORD,
        "deck_size": len(labelling.deck),
        "unseen": [str(labelling.words.label(card)) for card in labelling.unseen],
        "to_do": still_to_do(labelling),
        "can_undo": labelling.can_undo,
    }


def crop_id(name: str) -> str:
    """Fits in a link whatever the file is called, and means the same crop to a page left open from an earlier run."""
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:16]


def as_text(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()


def _card(proposal: Proposal, words: Words, disputed: bool) -> dict[str, Any]:
    card = proposal.card
    return {
        "id": crop_id(proposal.crops[0]),
        "file": as_text(proposal.crops[0]),
        "label": card and {name: str(word) for name, word in words.label(card)._asdict().items()},
        "named": proposal.named,
        "doubtful": is_doubtful(proposal),
        "disputed": disputed,
        "repeats": list(map(crop_id, proposal.crops[1:])),
    }
