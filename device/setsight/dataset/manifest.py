"""A dataset's manifest: its deck's own words, and which labels a person gave. A dataset needs none."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from setsight.errors import DatasetError
from setsight.files import load_versioned, write_atomically
from setsight.game.words import STANDARD_WORDS, Label, Words, is_word

FORMAT_VERSION = 1
MANIFEST = "dataset.json"


def _label(text: Any) -> Label:
    number, *words = str(text).split()
    if not all(map(is_word, words)):
        raise ValueError("not a label")
    return Label(("1", "2", "3").index(number) + 1, *words)


@dataclass(frozen=True)
class Manifest:
    screens: bool | None = None
    """Whether its crops are from screenshots; None if that is not known."""
    words: Words = STANDARD_WORDS
    labels: dict[str, Annotated[Label, PlainValidator(_label), PlainSerializer(str)] | None] = field(
        default_factory=dict
    )
    """By a crop's file name: what a person called it, or None for "not a card"."""
    proposed: dict[str, list[str]] = field(default_factory=dict)
    """The folders that `teach` may have put a crop in. One that lies elsewhere was filed by a person."""
    insisted: list[str] = field(default_factory=list)
    """The crops whose label was queried, and which a person said is right."""


_STORED = TypeAdapter(Manifest)


def load_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not os.path.lexists(path):
        return Manifest()
    advice = "mend it, or delete it to use the folders as they are"
    return load_versioned(path, "dataset", FORMAT_VERSION, _STORED.validate_python, advice, failure=DatasetError)


def save_manifest(folder: Path, manifest: Manifest) -> None:
    stored = {
        "format": FORMAT_VERSION,
        **_STORED.dump_python(manifest, exclude=None if manifest.insisted else {"insisted"}),
    }
    write_atomically(folder / MANIFEST, json.dumps(stored, indent=1).encode())
