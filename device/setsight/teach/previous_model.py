"""Keeps the model that a newly taught one replaces."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from pathlib import Path

from setsight.errors import SetsightError
from setsight.files import load_versioned, numbered, write_atomically
from setsight.vision.model import taught_model_path

_BACKUP_FORMAT = 1


def side_file(name: str, suffix: str) -> Path:
    """One that belongs to a taught model, and is no model."""
    return taught_model_path(name).parent / "training" / f"{name}{suffix}"


def back_up(name: str, is_in_use: Callable[[Path], bool]) -> Path:
    """As NAME-previous, or NAME-previous-2 and so on. It replaces only its own last backup, unless that is in use."""
    note, last = side_file(name, ".backup.json"), None
    with suppress(SetsightError, OSError):  # With no note or no such backup, nothing is replaced.
        stem, digest = load_versioned(note, "backup", _BACKUP_FORMAT, itemgetter("name", "sha256"), "delete it")
        if hashlib.sha256(taught_model_path(stem).read_bytes()).hexdigest() == digest:
            last = taught_model_path(stem)
    paths = map(taught_model_path, numbered(f"{name}-previous"))
    backup = next(path for path in paths if (path == last and not is_in_use(path)) or not os.path.lexists(path))
    write_atomically(backup, content := taught_model_path(name).read_bytes())
    noted = {"format": _BACKUP_FORMAT, "name": backup.stem, "sha256": hashlib.sha256(content).hexdigest()}
    write_atomically(note, json.dumps(noted).encode())
    return backup
