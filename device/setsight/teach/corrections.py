"""Keeps the cards of the standard deck that people have corrected, as a dataset. It never holds a whole picture."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from setsight.arrays import Corners, Pixels
from setsight.dataset.folders import LabelledCrop, filed_crops, folder_name
from setsight.dataset.manifest import Manifest, load_manifest, save_manifest
from setsight.errors import DatasetError, failing_as
from setsight.files import PRIVATE, write_atomically
from setsight.game import Card
from setsight.game.words import STANDARD_WORDS
from setsight.vision.classifier import Classifier
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH, crop_cards
from setsight.vision.geometry import stack
from setsight.vision.load import Picture
from setsight.vision.medium import PHOTOS
from setsight.vision.model import CLEAR, OTHER_GAME, WHOLE, own_folder, taught_model_path
from setsight.vision.photo.candidates import views_in_play
from setsight.vision.pyramid import Pyramid, scale_down

CORRECTED_MODEL = "table.corrected"
"""No deck can be taught under a name with a full stop."""
MOST_CORRECTED, MOST_OTHERS = 80, 160
_CROP_SIZE = (2 * CROP_WIDTH, 2 * CROP_HEIGHT)


@dataclass(frozen=True, eq=False)
class Crop:
    name: str
    """The same for the same card of the same table, so that a second correction replaces the first."""
    pixels: Pixels


def corrections_folder() -> Path:
    return own_folder() / "corrections"


def cut_out(picture: Picture, corners: Sequence[Corners], names: Sequence[str]) -> list[Crop]:
    """The cards at these places in a reading of the picture."""
    pyramid = Pyramid(picture.pixels)
    scale = (picture.width / pyramid.width, picture.height / pyramid.height)
    return list(map(Crop, names, crop_cards(pyramid, scale_down(stack(corners), scale), _CROP_SIZE)))


def labels_of(crops: Sequence[LabelledCrop]) -> dict[str, str]:
    return {crop.path.name: str(crop.card) for crop in crops}


def kept_crops() -> tuple[list[LabelledCrop], list[LabelledCrop]]:
    """Those that a person named, and those that lay beside them and were left as they were read."""
    folder = corrections_folder()
    crops, named = filed_crops(folder) if folder.exists() else [], load_manifest(folder).labels
    return [crop for crop in crops if crop.path.name in named], [crop for crop in crops if crop.path.name not in named]


def keep(crops: Sequence[Crop], read: Sequence[Card], position: int, card: Card) -> None:
    """A person says that the crop at `position` is this card. The table's first crops were `read` as those cards.

    A card that is partly hidden teaches nothing, and its crop might show a hand, so it is left out.
    """
    seen = Classifier(PHOTOS.shipped_model).classify(np.array([PHOTOS.model_input(crop.pixels) for crop in crops]))
    in_view = seen.wholeness[:, WHOLE] * views_in_play(seen)[:, [CLEAR, OTHER_GAME]].sum(axis=1) > 0.5
    named, left = ({crop.path.stem: crop for crop in some} for some in kept_crops())
    corrected = crops[position]
    before = named.get(corrected.name) or left.pop(corrected.name, None)
    if not before and not in_view[position]:
        return
    with failing_as(DatasetError):
        content = before.path.read_bytes() if before and not in_view[position] else _png(corrected)
        named[corrected.name] = _file(corrected.name, card, content)
        if before and before.card != card:
            before.path.unlink()
        for crop, other, shows in zip(crops, read, in_view.tolist(), strict=False):
            # A deck has each card once, so another of this name is misread too.
            if shows and other != card and crop.name not in named | left:
                left[crop.name] = _file(crop.name, other, _png(crop))
        for some, most in ((named, MOST_CORRECTED), (left, MOST_OTHERS)):
            for name in sorted(some, key=lambda name: some[name].path.stat().st_mtime_ns)[:-most]:
                some.pop(name).path.unlink()
    labels = {crop.path.name: STANDARD_WORDS.label(crop.card) for crop in named.values()}
    save_manifest(corrections_folder(), Manifest(screens=False, labels={**labels}))


def _png(crop: Crop) -> bytes:
    return cv2.imencode(".png", crop.pixels)[1].tobytes()


def _file(name: str, card: Card, content: bytes) -> LabelledCrop:
    write_atomically(path := corrections_folder() / folder_name(card) / f"{name}.png", content, PRIVATE)
    return LabelledCrop(path, card)


def forget() -> None:
    """Deletes the crops, and the model that was learned from them."""
    with failing_as(DatasetError, "cannot delete"):
        if corrections_folder().exists():
            shutil.rmtree(corrections_folder())
        taught_model_path(CORRECTED_MODEL).unlink(missing_ok=True)
