"""The decks on this computer. Each has a model, or cards that it is being taught from, or both."""

import re
import shutil
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from setsight.errors import ModelError, SetsightError, failing_as, os_cause
from setsight.files import numbered, write_atomically
from setsight.vision.classifier import Classifier
from setsight.vision.model import ModelInfo, installed_models, own_folder, shipped_models, taught_model_path

LARGEST_UPLOAD = 8_000_000
"""Of a model, in bytes."""
_LONGEST_NAME = 60
_ROOM_FOR_A_NUMBER = 10


@dataclass(frozen=True)
class Deck:
    name: str
    model: Path | None
    info: ModelInfo | None
    error: str | None
    """Why its model cannot be used."""
    shipped: bool
    has_cards: bool

    @property
    def reads_photos(self) -> bool:
        return self.info is not None and not self.info.screens


def dataset_folder(name: str) -> Path:
    return own_folder() / "datasets" / name


def all_decks(being_taught: str | None = None) -> dict[str, Deck]:
    """By name, the shipped ones first. One that is `being_taught` may have its cards in any folder."""
    models, shipped = installed_models(), shipped_models()
    names = [being_taught, *(folder.name for folder in dataset_folder("").glob("*/") if any(folder.glob("*/*")))]
    with_cards = {name for name in names if name and is_name(name) and name not in shipped}
    return {
        name: Deck(name, models.get(name), *_describe(models.get(name)), name in shipped, name in with_cards)
        for name in sorted({*models, *with_cards}, key=lambda name: (name not in shipped, name))
    }


def table_models() -> list[str]:
    """The installed models that read a camera's pictures."""
    return sorted(name for name, deck in all_decks().items() if deck.reads_photos)


def is_name(text: str) -> bool:
    """Whether a deck can be taught under it. It is a file's name, and a word of a command."""
    return len(text) <= _LONGEST_NAME and text[:1] not in "-" and all(map(_is_letter, text.replace("-", "")))


def safe_name(text: str) -> str:
    """Such as our-hearts for "Our Hearts!". It is empty if the text has no letter or digit."""
    words = "".join(char if _is_letter(char) else " " for char in unicodedata.normalize("NFC", text).lower()).split()
    return "-".join(words)[: _LONGEST_NAME - _ROOM_FOR_A_NUMBER]


def _is_letter(char: str) -> bool:
    """Or a digit. Hindi and Thai write their vowels as marks. An emoji's variation selector is a mark too."""
    return char.isalnum() or char == "_" or (unicodedata.category(char) in ("Mn", "Mc") and char < "\ufe00")


def add_deck(file_name: str, model: bytes) -> str:
    """Installs a model that has been checked, and gives its name. If a deck has that name, it gets a number too."""
    wanted = safe_name(re.sub(r"(?i)\.onnx$", "", file_name)) or "deck"
    taken = {other.lower() for other in all_decks()}  # Some disks do not tell capitals from small letters.
    name = next(name for name in numbered(wanted) if name not in taken)
    write_atomically(taught_model_path(name), model)
    return name


def remove_deck(deck: Deck) -> None:
    """With its pictures and labels. A link to a folder elsewhere is only unlinked."""
    with failing_as(SetsightError, "cannot remove"):
        if deck.model:
            deck.model.unlink()
        if deck.has_cards:
            folder = dataset_folder(deck.name)
            (Path.unlink if folder.is_symlink() else shutil.rmtree)(folder)


def _describe(model: Path | None) -> tuple[ModelInfo | None, str | None]:
    if model is None:
        return None, None
    try:
        file = model.stat()
    except OSError as error:
        return None, os_cause(error)
    return _load(model, (file.st_ino, file.st_ctime_ns, file.st_size))


@lru_cache(64)
def _load(model: Path, version: tuple[int, ...]) -> tuple[ModelInfo | None, str | None]:
    """Only the description is kept, and a file is loaded again only once its `version` has changed."""
    try:
        return Classifier(model).info, None
    except ModelError as error:
        return None, error.cause
