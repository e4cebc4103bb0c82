"""Keeps a second run of `teach` off a dataset or a model that one is working on."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from setsight.errors import SetsightError, os_cause


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with its process, so a crash leaves none behind."""
    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(closing(sqlite3.connect(path, timeout=0)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except FileExistsError as error:
            raise SetsightError("not a folder", error.filename) from error
        except OSError as error:
            raise SetsightError(f"cannot write: {os_cause(error)}", path.parent) from error
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise SetsightError(f"cannot write: {error}", path) from error
            advice = "go on in its page, or stop it with Ctrl-C"
            raise SetsightError(f"another setsight teach is working on {what}: {advice}") from error
        yield
