"""What all commands share: results go to stdout, and everything else to stderr."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from setsight.files import printable

if TYPE_CHECKING:
    from rich.console import Console

_SECONDS_BETWEEN_REPORTS = 2


def plain_console(stderr: bool = False) -> "Console":
    """A console that takes no text for markup, since file names may look like it."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def complain(message: str) -> None:
    print(f"setsight: {printable(message)}", file=sys.stderr)


def say(*lines: str) -> None:
    """It flushes, since Typer ends quietly on a closed pipe only while the command is running."""
    print(*lines, sep="\n", flush=True)


@contextmanager
def progress(task: str, clock: Callable[[], float] = time.monotonic) -> Iterator[Callable[[float], None]]:
    """Silent on a short run. A terminal gets one line that is redrawn and erased; a log gets at most 100 lines."""
    terminal = sys.stderr.isatty()
    shown, shown_at = "", clock()

    def report(done: float) -> None:
        nonlocal shown, shown_at
        if clock() - shown_at >= _SECONDS_BETWEEN_REPORTS and (line := f"{task}: {int(100 * done)}%") != shown:
            shown, shown_at = line, clock()
            print(f"\r{line}" if terminal else line, end="" if terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if terminal and shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "" if record.name == "setsight.progress" else "setsight: "
        if record.levelno <= logging.DEBUG:
            prefix = f"{record.relativeCreated / 1000:.3f} {record.name}: "
        print(prefix + printable(record.getMessage()), file=sys.stderr)


log = logging.getLogger("setsight")
log.setLevel(logging.INFO)
log.addHandler(_StderrHandler())
