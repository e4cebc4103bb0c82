"""A dataset is a folder per card, such as `2-green-striped-oval/`, each holding pictures of that one card."""

import re
from dataclasses import dataclass
from pathlib import Path

from setsight.arrays import Pixels
from setsight.errors import DatasetError, os_cause
from setsight.game import Card
from setsight.vision.crop import crop_cards, whole_picture
from setsight.vision.load import load_picture, pictures_in
from setsight.vision.pyramid import Pyramid
from setsight.vision.screen.face import cut_face

# tomwhite/set-game says "empty" for open, and puts shapes in the plural.
_SYNONYMS = {"empty": "open"}
_EXAMPLE = "2-green-striped-oval"


@dataclass(frozen=True)
class LabelledCrop:
    path: Path
    card: Card

    @property
    def source(self) -> str:
        """The photo it was cut from, where its name tells: PHOTO_ROW_COLUMN, as in tomwhite/set-game."""
        return re.sub(r"_\d{1,2}_\d{1,2}$", "", self.path.stem)

    def load(self, screens: bool = False) -> Pixels:
        """The card as a classifier of photos, or of screens, takes it."""
        picture = load_picture(self.path).pixels
        if screens:
            return cut_face(picture).crop
        return crop_cards(Pyramid(picture), whole_picture(picture)[None])[0]


def read_dataset(folder: Path) -> list[LabelledCrop]:
    try:
        subfolders = sorted(
            path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__"))
        )
    except OSError as error:
        raise DatasetError(os_cause(error), folder) from error
    cards = [_card_named(subfolder) for subfolder in subfolders]
    crops = [LabelledCrop(path, card) for sub, card in zip(subfolders, cards, strict=True) for path in pictures_in(sub)]
    if not crops:
        raise DatasetError(f"no labelled pictures: expected a folder for each card, such as {_EXAMPLE}", folder)
    return crops


def _card_named(folder: Path) -> Card:
    words = re.split(r"[-_ ]+", folder.name.lower())
    try:
        return Card.parse(" ".join(_SYNONYMS.get(word, word) for word in words))
    except ValueError as error:
        raise DatasetError(f"the folder's name is not a card, such as {_EXAMPLE}", folder) from error
