"""Keeps a second run of `teach` off a dataset or a model that one is working on."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from setsight.errors import SetsightError, os_cause


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """The lock ends with its process, so a crash leaves none behind."""
    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path, timeout=0))
        except Timeout as error:
            advice = "go on in its page, or stop it with Ctrl-C"
            raise SetsightError(f"another setsight teach is working on {what}: {advice}") from error
        except FileExistsError as error:
            raise SetsightError("not a folder", error.filename) from error
        except OSError as error:
            raise SetsightError(f"cannot write: {os_cause(error)}", path.parent) from error
        yield
