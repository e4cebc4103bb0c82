"""The labelled real photos, read in place."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from setsight.arrays import Pixels
from setsight.vision.load import load_picture

Labels = dict[str, Any]


def labelled_photos(data: Path, folder: str = "tables") -> Iterator[tuple[Pixels, Labels]]:
    for labels in json.loads((data / folder / "labels.json").read_text()):
        yield load_picture(data / folder / labels["file"]).pixels, labels
