"""Reads people's text files and our versioned ones, writes files atomically, and makes a file's name safe to show."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from setsight.errors import SetsightError, failing_as, os_cause

SERVICE_STATE = Path("/var/lib/setsight")
PRIVATE = 0o600
"""The mode of a file that only its owner may read."""
_LARGEST_TEXT = 1_000_000
Loaded = TypeVar("Loaded")


def service_folder() -> Path | None:
    """systemd names the one folder that the service may keep things in."""
    folder = os.environ.get("STATE_DIRECTORY", "").partition(":")[0]
    return Path(folder) if folder else None


def state_folder() -> Path:
    return service_folder() or platformdirs.user_state_path("setsight", appauthor=False)


def read_text(path: Path, kind: str, failure: type[SetsightError]) -> str:
    """`kind` names such a file in messages."""
    with failing_as(failure, path=path), path.open("rb") as file:
        content = file.read(_LARGEST_TEXT + 1)
    if len(content) > _LARGEST_TEXT:
        raise failure(f"far too large to be a {kind} file", path)
    try:
        return content.decode(json.detect_encoding(content))  # Windows adds a byte order mark, or writes UTF-16.
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise failure(f"line {line} is not UTF-8 text: save the file as UTF-8", path) from error


def load_versioned(
    path: Path,
    kind: str,
    newest: int,
    build: Callable[[dict[str, Any]], Loaded],
    advice: str,
    *,
    read: Callable[[Path], Any] = lambda path: json.loads(path.read_bytes()),
    failure: type[SetsightError] = SetsightError,
    too_new: type[SetsightError] | None = None,
) -> Loaded:
    """What `build` makes of a stored mapping whose `format` is from 1 to `newest`. `read` gives that mapping.

    If either trips over the content, the file is called damaged, with the `advice`. `kind` names the format.
    Every fault is raised as `failure`, but a newer format as `too_new` if that is given.
    """
    try:
        stored = read(path)
        if (version := int(stored["format"])) > newest:
            raise (too_new or failure)(f"{kind} format {version} needs a newer setsight", path)
        if version < 1:
            raise ValueError("formats count from 1")
        return build(stored)
    except OSError as error:
        raise failure(os_cause(error), path) from error
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise failure(f"damaged: {advice}", path) from error


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    try:
        new_folders = sum(not folder.exists() for folder in path.parents)
        path.parent.mkdir(parents=True, exist_ok=True)
        # In a folder, since a temporary file would be readable by its owner alone.
        with tempfile.TemporaryDirectory(prefix=".setsight-", dir=path.parent) as folder:
            (partial := Path(folder) / "partial").touch(mode)
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        for changed in path.parents[: new_folders + 1]:
            sync_folder(changed)
    except FileExistsError as error:
        raise SetsightError(f"cannot write: {error.filename} is not a folder", path) from error
    except OSError as error:
        raise SetsightError(f"cannot write: {os_cause(error)}", path) from error


def sync_folder(folder: Path) -> None:
    """Until then a power cut can undo a new name in it. Windows cannot open a folder, and some disks sync none."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def numbered(name: str) -> Iterator[str]:
    """NAME, NAME-2, NAME-3 and so on, for finding one that is free."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def printable(text: str) -> str:
    """One line, with no control character that a file's name could slip to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
