"""The pictures that a dataset's crops were cut from, and where each crop lay. Training needs none of this."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from setsight.arrays import Corners, Pixels
from setsight.errors import DatasetError
from setsight.files import PRIVATE, load_versioned, write_atomically
from setsight.vision.load import load_picture
from setsight.vision.saving import encode_jpeg

FORMAT_VERSION = 1
# It is hidden, since any other folder of a dataset must be named after a card.
_FOLDER = ".pictures"
_LONGEST_SIDE, _QUALITY = 2400, 90


@dataclass(frozen=True)
class Original:
    digest: str
    name: str
    """As a person knows it, such as its file's."""
    size: tuple[int, int]
    screens: bool
    cards: dict[str, Corners]
    """By a crop's name, in reading order: its corners, in shares of the picture's width and height."""
    order: int
    """How many pictures were added before it."""
    dropped: bool = False


_STORED = TypeAdapter(Original)


class Originals:
    def __init__(self, dataset: Path) -> None:
        self._folder = dataset / _FOLDER
        self.by_digest = {original.digest: original for original in map(_load, self._folder.glob("[!.]*.json"))}

    def pixels(self, digest: str) -> Pixels:
        return load_picture(self._folder / f"{digest}.jpg").pixels

    def save(self, original: Original, pixels: Pixels | None = None) -> None:
        if pixels is not None:
            jpeg = encode_jpeg(pixels, _LONGEST_SIDE, _QUALITY)
            write_atomically(self._folder / f"{original.digest}.jpg", jpeg, PRIVATE)
        stored = {"format": FORMAT_VERSION, **_STORED.dump_python(original)}
        write_atomically(self._folder / f"{original.digest}.json", json.dumps(stored).encode())
        self.by_digest[original.digest] = original


def _load(path: Path) -> Original:
    def build(stored: dict[str, Any]) -> Original:
        return _STORED.validate_python(stored | {"digest": path.stem})

    advice = "delete it, and add its picture again. No label is lost"
    return load_versioned(path, "picture", FORMAT_VERSION, build, advice, failure=DatasetError)
