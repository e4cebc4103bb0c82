"""The labelling that several requests may work on at once, and what the page is told of it."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from setsight.errors import DatasetError
from setsight.game import ATTRIBUTES
from setsight.game.words import LONGEST_WORD, Label, Words, is_word
from setsight.teach.labelling import Labelling, Proposal
from setsight.teach.progress import is_doubtful, lacking, named_words, still_to_do
from setsight.vision.saving import encode_jpeg

_LONGEST_SIDE, _QUALITY = 480, 90


class ReviewSession:
    """Whatever cannot be done raises SetsightError, and changes nothing."""

    def __init__(self, labelling: Labelling) -> None:
        self._labelling, self._lock, self._closed = labelling, threading.RLock(), False
        self._crops = {crop_id(name): name for proposal in labelling.proposals for name in proposal.crops}

    def describe(self) -> dict[str, Any]:
        with self._turn() as labelling:
            return describe(labelling)

    def jpeg(self, crop: str) -> bytes:
        with self._turn() as labelling:
            pixels = labelling.crop(self._name_of(crop))
        return encode_jpeg(pixels, _LONGEST_SIDE, _QUALITY)

    def name(self, crop: str, typed: Label | None) -> None:
        label = typed and Label(typed.number, _word(typed.color), _word(typed.fill), _word(typed.shape))
        with self._turn() as labelling:
            labelling.name({self._name_of(crop): label})

    def rename(self, attribute: str, old: str, new: str) -> None:
        with self._turn() as labelling:
            if old not in named_words(labelling)[attribute]:
                raise DatasetError(f"no label has the word {old!r}")
            labelling.rename(attribute, old, _word(new))

    def undo(self) -> None:
        with self._turn() as labelling:
            labelling.undo()

    def hand_in(self) -> None:
        """Closes the session if there is enough to train on."""
        with self._turn() as labelling:
            if reason := lacking(labelling):
                raise DatasetError(reason)
            self.close()

    def close(self) -> None:
        """Waits for a change that is being saved, and refuses any more."""
        with self._lock:
            self._closed = True

    @contextmanager
    def _turn(self) -> Iterator[Labelling]:
        with self._lock:
            if self._closed:
                raise DatasetError("the review is over: look at the terminal")
            yield self._labelling

    def _name_of(self, crop: str) -> str:
        if crop not in self._crops:
            raise DatasetError("that card is not in this review: reload the page")
        return self._crops[crop]


def _word(typed: str) -> str:
    """Spaces and commas part a label's words, so "Light blue" becomes "light-blue"."""
    word = "-".join(typed.lower().replace(",", " ").split())
    if not is_word(word):
        raise DatasetError(f"a word needs 1 to {LONGEST_WORD} letters, digits or signs")
    return word


def describe(labelling: Labelling) -> dict[str, Any]:
    """Values go as words, since a word's place may change until it is first used."""
    numbers = list(map(str, ATTRIBUTES["number"]))
    return {
        "cards": [_card(proposal, labelling.words) for proposal in labelling.proposals],
        "words": {"number": numbers, **labelling.words.to_dict()},
        "named_words": named_words(labelling),
        "longest_word": LONGEST_WORD,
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


def _card(proposal: Proposal, words: Words) -> dict[str, Any]:
    card = proposal.card
    return {
        "id": crop_id(proposal.crops[0]),
        "file": as_text(proposal.crops[0]),
        "label": card and {name: str(word) for name, word in words.label(card)._asdict().items()},
        "named": proposal.named,
        "doubtful": is_doubtful(proposal),
    }
