"""Results, plain tables and progress for the mathematics commands."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

_SECONDS_BETWEEN_REPORTS = 2


def say(*lines: str) -> None:
    """Flushed, since Typer ends quietly on a closed pipe only while the command is running."""
    print(*lines, sep="\n", flush=True)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Labels to the left and figures to the right. Unlike a Rich table, it never cuts a figure short to fit."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join(
        "   ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip() for label, *cells in rows
    )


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
