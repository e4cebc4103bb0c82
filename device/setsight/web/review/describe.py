"""A lesson as the page is told it. Values go as words, since a word's place may change until it is first used."""

import hashlib
from typing import Any

from setsight.game import ATTRIBUTES
from setsight.game.words import LONGEST_WORD, Words
from setsight.teach.labelling import Labelling, Proposal
from setsight.teach.progress import is_doubtful, named_words, still_to_do


def describe(lesson: Labelling) -> dict[str, Any]:
    numbers = list(map(str, ATTRIBUTES["number"]))
    return {
        "cards": [_card(proposal, lesson.words) for proposal in lesson.proposals],
        "words": {"number": numbers, **lesson.words.to_dict()},
        "named_words": named_words(lesson),
        "longest_word": LONGEST_WORD,
        "unseen": [str(lesson.words.label(card)) for card in lesson.unseen],
        "to_do": still_to_do(lesson),
        "can_undo": lesson.can_undo,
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
