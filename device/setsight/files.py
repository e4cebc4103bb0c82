"""Reads the text files that people write, writes files atomically, and makes a file's name safe to show."""

import json
import os
import tempfile
from pathlib import Path

import platformdirs

from setsight.errors import SetsightError, os_cause

SERVICE_STATE = Path("/var/lib/setsight")
_LARGEST_TEXT = 1_000_000


def state_folder() -> Path:
    """systemd names the one folder that the service may keep things in."""
    folder = os.environ.get("STATE_DIRECTORY", "").partition(":")[0]
    return Path(folder) if folder else platformdirs.user_state_path("setsight", appauthor=False)


def read_text(path: Path, kind: str, failure: type[SetsightError]) -> str:
    """`kind` names such a file in messages."""
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_TEXT + 1)
    except OSError as error:
        raise failure(os_cause(error), path) from error
    if len(content) > _LARGEST_TEXT:
        raise failure(f"far too large to be a {kind} file", path)
    try:
        return content.decode(json.detect_encoding(content))  # Windows adds a byte order mark, or writes UTF-16.
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise failure(f"line {line} is not UTF-8 text: save the file as UTF-8", path) from error


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # In a folder, since a temporary file would be readable by its owner alone.
        with tempfile.TemporaryDirectory(prefix=".setsight-", dir=path.parent) as folder:
            (partial := Path(folder) / "partial").touch(mode)
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except FileExistsError as error:
        raise SetsightError(f"cannot write: {error.filename} is not a folder", path) from error
    except OSError as error:
        raise SetsightError(f"cannot write: {os_cause(error)}", path) from error


def printable(text: str) -> str:
    """One line, with no control character that a file's name could slip to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
