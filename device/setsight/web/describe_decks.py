"""What the page is told of the decks, and of one that is being taught."""

import hashlib
import shlex

from setsight.dataset.originals import Original
from setsight.files import printable
from setsight.game import ATTRIBUTES, Card
from setsight.game.words import LONGEST_WORD, STANDARD_WORDS, Label, Words
from setsight.teach.decks import Deck
from setsight.teach.progress import is_doubtful, named_words, still_to_do
from setsight.teach.suggestions import Proposal
from setsight.vision.medium import SCREENS
from setsight.vision.model import ModelInfo, taught_model_path
from setsight.web import messages
from setsight.web.decks import Teaching
from setsight.web.describe import describe_words

_A_SET = [Card(*values) for values in zip(*ATTRIBUTES.values(), strict=True)]


def describe_deck(deck: Deck, in_use: bool) -> messages.Deck:
    return {
        "name": deck.name,
        "shipped": deck.shipped,
        "in_use": in_use,
        "has_model": deck.model is not None,
        "has_cards": deck.has_cards,
        "reads_photos": deck.reads_photos,
        "command": shlex.join(["setsight", "play", "--model", deck.name]),
        "error": deck.error and printable(deck.error),
        "words": deck.info.words if deck.info else None,
        "faces": _faces(deck.info) if deck.info else [],
    }


def _faces(info: ModelInfo) -> list[messages.Face]:
    """Three cards to know the deck by."""

    def face(label: Label, look: Card | None = None) -> messages.Face:
        return {"label": str(label), "words": describe_words(label), "look": look}

    if symbols := info.symbols:
        shown = enumerate((symbols[0], symbols[len(symbols) // 2], symbols[-1]), 1)
        return [{**face(Label(number, one.color, one.fill, one.shape)), "jpeg": one.jpeg} for number, one in shown]
    return [face(info.words.label(card), card if info.words == STANDARD_WORDS else None) for card in _A_SET]


def describe_teaching(teaching: Teaching, version: str, in_use: bool) -> messages.Teaching:
    """Values go as words, since a word's place may change until it is first used."""
    workflow = teaching.workflow
    labelling, disputed = workflow.labelling, workflow.labelling.disputed
    originals = sorted(workflow.intake.collector.originals.by_digest.values(), key=lambda original: original.order)
    to_do = still_to_do(labelling) or teaching.trouble
    return {
        "name": workflow.name,
        "version": version,
        "in_use": in_use,
        "cards": [_card(proposal, labelling.words, proposal in disputed) for proposal in labelling.proposals],
        "pictures": list(map(_picture, originals)),
        "words": {"number": list(map(str, ATTRIBUTES["number"])), **labelling.words.to_dict()},
        "named_words": named_words(labelling),
        "longest_word": LONGEST_WORD,
        "can_undo": labelling.can_undo,
        "to_do": to_do and printable(to_do),
        "ready": teaching.trouble is None and taught_model_path(workflow.name).exists(),
        "advice": workflow.intake.advice,
        "command": workflow.using_command if workflow.medium == SCREENS else None,
    }


def crop_id(name: str) -> str:
    """Fits in a link whatever the file is called, and means the same crop to a page left open from an earlier run."""
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:16]


def _card(proposal: Proposal, words: Words, disputed: bool) -> messages.Crop:
    card = proposal.card
    return {
        "id": crop_id(proposal.crops[0]),
        "label": {name: str(word) for name, word in words.label(card)._asdict().items()} if card else None,
        "named": proposal.named,
        "doubtful": is_doubtful(proposal),
        "disputed": disputed,
        "repeats": list(map(crop_id, proposal.crops[1:])),
    }


def _picture(original: Original) -> messages.Picture:
    return {
        "id": original.digest,
        "name": printable(original.name),
        "size": original.size,
        "dropped": original.dropped,
        "cards": [{"id": crop_id(crop), "corners": corners} for crop, corners in original.cards.items()],
    }
