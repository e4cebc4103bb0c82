"""What all commands share: results go to stdout, and everything else to stderr."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

ModelOption = Annotated[
    str,
    typer.Option(
        "--model",
        metavar="M",
        help="`table` for photos, `phone` for screenshots, a taught model's name, or the path of an .onnx file.",
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="F", help="A TOML file, instead of your own or the service's.", show_default=False
    ),
]


def plain_console(stderr: bool = False) -> Console:
    """A console that takes no text for markup, since file names may look like it."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """One line, with no control character that a file's name could slip to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def complain(message: str) -> None:
    print(f"setsight: {printable(message)}", file=sys.stderr)
