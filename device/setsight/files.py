"""Reads the text files that people write, writes files atomically, and makes a file's name safe to show."""

import codecs
import os
from pathlib import Path

from setsight.errors import SetsightError, os_cause

_LARGEST_TEXT = 1_000_000


def read_text(path: Path, kind: str, failure: type[SetsightError]) -> str:
    """`kind` names such a file in messages."""
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_TEXT + 1)
    except OSError as error:
        raise failure(os_cause(error), path) from error
    if len(content) > _LARGEST_TEXT:
        raise failure(f"far too large to be a {kind} file", path)
    # Windows editors add a byte order mark, and PowerShell writes UTF-16.
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise failure(f"line {line} is not UTF-8 text: save the file as UTF-8", path) from error


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.parent / f".setsight-{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except FileExistsError as error:
        raise SetsightError(f"cannot write: {error.filename} is not a folder", path) from error
    except OSError as error:
        raise SetsightError(f"cannot write: {os_cause(error)}", path) from error


def printable(text: str) -> str:
    """One line, with no control character that a file's name could slip to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
