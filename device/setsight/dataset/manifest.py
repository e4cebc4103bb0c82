"""A dataset's manifest: its deck's own words, and which labels a person gave. A dataset needs none."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from setsight.errors import DatasetError, os_cause
from setsight.files import write_atomically
from setsight.game.words import STANDARD_WORDS, Label, Words

FORMAT_VERSION = 1
MANIFEST = "dataset.json"


@dataclass(frozen=True)
class Manifest:
    screens: bool | None = None
    """Whether its crops are from screenshots; None if that is not known."""
    words: Words = STANDARD_WORDS
    labels: dict[str, Label | None] = field(default_factory=dict)
    """By a crop's file name: what a person called it, or None for "not a card"."""
    proposed: dict[str, list[str]] = field(default_factory=dict)
    """The folders that `teach` may have put a crop in. One that lies elsewhere was filed by a person."""


def load_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise DatasetError(f"dataset format {stored['format']} needs a newer setsight", path)
        words = Words.from_dict(stored.get("words", {}))
        labels = {name: None if text is None else _label(text) for name, text in stored.get("labels", {}).items()}
        proposed = {name: list(folders) for name, folders in stored.get("proposed", {}).items()}
        return Manifest(None if stored.get("screens") is None else bool(stored["screens"]), words, labels, proposed)
    except (FileNotFoundError, NotADirectoryError):
        return Manifest()
    except OSError as error:
        raise DatasetError(os_cause(error), path) from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise DatasetError(
            "the manifest is damaged: mend it, or delete it to use the folders as they are", path
        ) from error


def save_manifest(folder: Path, manifest: Manifest) -> None:
    stored = {
        "format": FORMAT_VERSION,
        "screens": manifest.screens,
        "words": manifest.words.to_dict(),
        "labels": {name: label and str(label) for name, label in manifest.labels.items()},
        "proposed": manifest.proposed,
    }
    write_atomically(folder / MANIFEST, json.dumps(stored, indent=1).encode())


def _label(text: str) -> Label:
    number, color, fill, shape = text.split()
    STANDARD_WORDS.parse(text)
    return Label((1, 2, 3)[("1", "2", "3").index(number)], color, fill, shape)
