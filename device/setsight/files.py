"""Writing files so that a crash or a full disk never leaves half of one."""

import os
from pathlib import Path

from setsight.errors import SetsightError, os_cause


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
