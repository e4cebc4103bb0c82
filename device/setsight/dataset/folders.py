"""A dataset is a folder per card, such as `2-green-striped-oval/`, each holding pictures of that one card."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from setsight.arrays import Pixels
from setsight.dataset.manifest import load_manifest
from setsight.errors import DatasetError, failing_as
from setsight.game import ATTRIBUTES, DECK, Card
from setsight.game.words import Words
from setsight.vision.load import load_picture, pictures_in
from setsight.vision.medium import PHOTOS, Medium

UNSORTED = "unsorted"
"""The folder of crops that have no label yet."""
_EXAMPLE = "2-green-striped-oval"
FEWEST_CARDS = 18


@dataclass(frozen=True)
class LabelledCrop:
    path: Path
    card: Card

    @property
    def source(self) -> str:
        return source_of(self.path)

    def load(self, medium: Medium = PHOTOS) -> Pixels:
        """The card as the classifier takes it."""
        return medium.model_input(load_picture(self.path).pixels)


def source_of(path: Path) -> str:
    """The photo that a crop was cut from, where its name tells: PHOTO_ROW_COLUMN, as in tomwhite/set-game."""
    return re.sub(r"_\d{1,2}_\d{1,2}$", "", path.stem)


def read_dataset(folder: Path) -> list[LabelledCrop]:
    if not (crops := filed_crops(folder)):
        raise DatasetError(f"no labelled pictures: expected a folder for each card, such as {_EXAMPLE}", folder)
    return crops


def filed_crops(folder: Path) -> list[LabelledCrop]:
    with failing_as(DatasetError, path=folder):
        subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not _is_stray(path.name))
    words = load_manifest(folder).words
    cards = [_card_named(subfolder, words) for subfolder in subfolders]
    return [LabelledCrop(path, card) for sub, card in zip(subfolders, cards, strict=True) for path in pictures_in(sub)]


def folder_name(card: Card) -> str:
    return str(card).replace(" ", "-")


def _is_stray(name: str) -> bool:
    return name.startswith((".", "__", "@", "$")) or name.lower() in (UNSORTED, "lost+found")


def _card_named(folder: Path, words: Words) -> Card:
    """In any letter case, word order and separator, and in the standard words or the deck's own."""
    # tomwhite/set-game says "empty" for open.
    for name in (folder.name, re.sub(r"(?i)(?<![a-z])empty(?![a-z])", "open", folder.name)):
        with suppress(ValueError):
            return words.card(words.parse(name))
    raise DatasetError(f"the folder's name is not a card, such as {_EXAMPLE}", folder)


def deck_of(cards: Collection[Card]) -> list[Card]:
    """The deck that these cards come from. What is the same on enough of them is so on all, as in Junior."""
    values = [set(column) for column in zip(*(card.digits for card in cards), strict=True)]
    constant = {at: min(some) for at, some in enumerate(values) if len(some) == 1 and len(set(cards)) >= FEWEST_CARDS}
    return [card for card in DECK if all(card.digits[at] == value for at, value in constant.items())]


def missing_values(cards: Collection[Card], words: Words) -> list[str]:
    """The values of their deck that have no example, each like "the colour blue"."""
    seen, wanted = (
        {pair for c in some for pair in zip(ATTRIBUTES, c.digits, strict=True)} for some in (cards, deck_of(cards))
    )
    return [
        f"the {name.replace('color', 'colour')} {word}"
        for name, values in (ATTRIBUTES | words.to_dict()).items()
        for value, word in enumerate(values)
        if (name, value) in wanted - seen
    ]
