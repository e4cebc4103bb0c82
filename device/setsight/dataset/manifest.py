"""A dataset's manifest: its deck's own words, and which labels a person gave. A dataset needs none."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from setsight.errors import DatasetError, os_cause
from setsight.files import write_atomically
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
    try:
        stored = json.loads(path.read_bytes())  # pydantic's own parser refuses file names that are not UTF-8.
        if stored["format"] > FORMAT_VERSION:
            raise DatasetError(f"dataset format {stored['format']} needs a newer setsight", path)
        return _STORED.validate_python(stored)
    except (FileNotFoundError, NotADirectoryError):
        return Manifest()
    except OSError as error:
        raise DatasetError(os_cause(error), path) from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        advice = "mend it, or delete it to use the folders as they are"
        raise DatasetError(f"the manifest is damaged: {advice}", path) from error


def save_manifest(folder: Path, manifest: Manifest) -> None:
    stored = {
        "format": FORMAT_VERSION,
        **_STORED.dump_python(manifest, exclude=None if manifest.insisted else {"insisted"}),
    }
    write_atomically(folder / MANIFEST, json.dumps(stored, indent=1).encode())
