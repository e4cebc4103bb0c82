"""A lesson that several requests may work on at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from setsight.errors import DatasetError
from setsight.game.words import LONGEST_WORD, Label, is_word
from setsight.teach.labelling import Labelling
from setsight.teach.progress import lacking, named_words
from setsight.vision.saving import encode_jpeg
from setsight.web.review.describe import crop_id, describe

_LONGEST_SIDE, _QUALITY = 480, 90


class ReviewSession:
    """Whatever cannot be done raises SetsightError, and changes nothing."""

    def __init__(self, lesson: Labelling) -> None:
        self._lesson, self._lock, self._closed = lesson, threading.RLock(), False
        self._crops = {crop_id(name): name for proposal in lesson.proposals for name in proposal.crops}

    def describe(self) -> dict[str, Any]:
        with self._turn() as lesson:
            return describe(lesson)

    def jpeg(self, crop: str) -> bytes:
        with self._turn() as lesson:
            pixels = lesson.crop(self._name_of(crop))
        return encode_jpeg(pixels, _LONGEST_SIDE, _QUALITY)

    def name(self, crop: str, typed: Label | None) -> None:
        label = typed and Label(typed.number, _word(typed.color), _word(typed.fill), _word(typed.shape))
        with self._turn() as lesson:
            lesson.name({self._name_of(crop): label})

    def rename(self, attribute: str, old: str, new: str) -> None:
        with self._turn() as lesson:
            if old not in named_words(lesson)[attribute]:
                raise DatasetError(f"no label has the word {old!r}")
            lesson.rename(attribute, old, _word(new))

    def undo(self) -> None:
        with self._turn() as lesson:
            lesson.undo()

    def hand_in(self) -> None:
        """Closes the desk if there is enough to train on."""
        with self._turn() as lesson:
            if reason := lacking(lesson):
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
            yield self._lesson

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
