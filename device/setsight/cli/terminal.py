"""What all commands share: results go to stdout, and everything else to stderr."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


def plain_console(stderr: bool = False) -> "Console":
    """A console that takes no text for markup, since file names may look like it."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """One line, with no control character that a file's name could slip to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def complain(message: str) -> None:
    print(f"setsight: {printable(message)}", file=sys.stderr)
