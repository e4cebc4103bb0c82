"""The labelled real photos, read in place."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from setsight.arrays import Pixels
from setsight.vision.load import load_picture

Labels = dict[str, Any]


def is_absent(data: Path) -> bool:
    """Also says so, since the benchmark then prints nothing else."""
    if absent := not data.is_dir():
        print(f"Skipped the real photos: {data} is not here.")
    return absent


def labelled_photos(data: Path, folder: str = "tables") -> Iterator[tuple[Pixels, Labels]]:
    for labels in json.loads((data / folder / "labels.json").read_text()):
        yield load_picture(data / folder / labels["file"]).pixels, labels
