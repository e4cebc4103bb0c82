"""The model file: where it is, and how it describes itself."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import TypeAdapter

from setsight.errors import ModelError
from setsight.files import load_versioned, service_folder
from setsight.game import ATTRIBUTES, Card
from setsight.game.words import STANDARD_WORDS, Words
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH
from setsight.vision.symbol_pictures import Symbols

FORMAT_VERSION = 2
METADATA_KEY = "setsight"
INPUT = "crops"
# From format 2, a model for photos is also given the paper's colour, which normalising takes out of the crop.
PAPER_INPUT = "papers"
# The answers to "is this one whole card?". A part is half a card, two cards, or one turned sideways.
WHOLE, PART, OTHER = range(3)
LABELS = {**{name: list(values) for name, values in ATTRIBUTES.items()}, "whole": ["whole", "part", "other"]}
OUTPUT_WIDTHS = {**{name: len(values) for name, values in LABELS.items()}, "corners": 8}
FEATURES = 128
# Earlier models for apps in general have this extra output, which tells them from those that were taught one app.
FIGURE_OUTPUT, FIGURES = "figure", 6
# From format 2, an extra output of models for photos: whether every symbol shows, and if not, why.
VIEW_OUTPUT = "view"
VIEWS = ("clear", "covered", "glare", "shadow", "other game")
CLEAR, COVERED, GLARE, SHADOW, OTHER_GAME = range(len(VIEWS))
# An extra output of models for apps in general: for colour, fill and shape, a point, the log of its precision, and
# its level.
LIKENESS_OUTPUT, EMBEDDED, DIMENSIONS = "likeness", 3, 24
LIKENESS_WIDTH = EMBEDDED * (DIMENSIONS + 2)
# An extra output of the embedder: the same, and then the network's last layer.
EMBEDDING_OUTPUT, LAST_LAYER = "embeddings", 256
EMBEDDING_WIDTH = LIKENESS_WIDTH + LAST_LAYER

_PACKAGE = Path(__file__).resolve().parents[1]
# Beside the sources in a checkout, and inside the package in a wheel.
_SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"
SHIPPED_LOCATOR = _SHIPPED / "locator.onnx"
# Teaching's networks read no deck by themselves, so they lie apart.
ANY_DECK_LOCATOR, SHIPPED_EMBEDDER = _SHIPPED / "teach" / "locator.onnx", _SHIPPED / "teach" / "embedder.onnx"
SHIPPED_FOR_SCREENS = "phone"
_stand_ins: list[Path] = []


@dataclass(frozen=True)
class ModelInfo:
    training: dict[str, Any]
    scores: dict[str, Any]
    screens: bool = False
    """Whether it reads screenshots, as opposed to photos."""
    words: Words = STANDARD_WORDS
    tells_standard: bool = False
    """Whether it was taught a deck, and its view of a standard card that is unlike that deck's is OTHER_GAME."""
    symbols: Symbols = ()

    def label(self, card: Card) -> str | None:
        """The card in the deck's own words, if it has any."""
        return None if self.words == STANDARD_WORDS else str(self.words.label(card))

    def to_json(self) -> str:
        layout = {"format": FORMAT_VERSION, "labels": LABELS, "input_size": [CROP_WIDTH, CROP_HEIGHT]}
        return json.dumps({**layout, **TypeAdapter(ModelInfo).dump_python(self)})

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str], path: Path) -> "ModelInfo":
        if METADATA_KEY not in metadata:
            raise ModelError("an ONNX model, but not one made by `setsight train`", path)

        def build(described: dict[str, Any]) -> ModelInfo:
            if described["labels"] != LABELS or described["input_size"] != [CROP_WIDTH, CROP_HEIGHT]:
                raise ModelError("the model's labels or input size are not setsight's", path)
            return TypeAdapter(cls).validate_python(described)

        def read(_: Path) -> Any:
            return json.loads(metadata[METADATA_KEY])

        advice = "its description of itself cannot be read. Copy or teach it again"
        return load_versioned(path, "model", FORMAT_VERSION, build, advice, read=read, failure=ModelError)


def own_folder() -> Path:
    """Where the user's taught models and their datasets are kept."""
    return _stand_ins[-1] if _stand_ins else service_folder() or _user_folder()


@contextmanager
def own_folder_at(folder: Path) -> Iterator[None]:
    """For the length of the block, the whole process sees and writes no taught model outside this folder."""
    _stand_ins.append(folder)
    try:
        yield
    finally:
        _stand_ins.pop()


def _user_folder() -> Path:
    return platformdirs.user_data_path("setsight", appauthor=False)


def taught_model_path(name: str) -> Path:
    return own_folder() / "models" / f"{name}.onnx"


def shipped_models() -> dict[str, Path]:
    return {path.stem: path for path in _SHIPPED.glob("*.onnx") if path != SHIPPED_LOCATOR}


def installed_models() -> dict[str, Path]:
    """The shipped and the taught ones, by name."""
    with suppress(OSError, RuntimeError):  # A service may have no home.
        folders = [own_folder() / "models"]
        if own_folder() == service_folder():  # People also copy models there by hand.
            folders = [_user_folder() / "models", own_folder(), *folders]
        return {path.stem: path for folder in folders for path in folder.glob("*.onnx")} | shipped_models()
    return shipped_models()


def find_model(model: str | PathLike[str]) -> Path:
    """The file for a shipped or taught model's name, or for a path."""
    named = installed_models()
    if isinstance(model, str) and model in named:
        return named[model]
    path = Path(model)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise ModelError(f"no such model: give an .onnx file, or one of: {', '.join(sorted(named))}", model)
    return path
