"""The `setsight` command. Each command imports its heavy libraries itself, so that `--help` starts at once."""

import io
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from setsight import __version__
from setsight.cli.command import Command, Program
from setsight.cli.count import count
from setsight.cli.demo import demo
from setsight.cli.doctor import doctor
from setsight.cli.evaluate import evaluate
from setsight.cli.games import games
from setsight.cli.link import link
from setsight.cli.models import models
from setsight.cli.play import play
from setsight.cli.profile import profile
from setsight.cli.reach import reach
from setsight.cli.record import record
from setsight.cli.sets import sets
from setsight.cli.solve import solve
from setsight.cli.stats import stats
from setsight.cli.teach import teach
from setsight.cli.terminal import complain, say
from setsight.cli.train import train
from setsight.cli.watch import CommandWithWeb, watch
from setsight.errors import SetsightError, os_cause
from setsight.installation import missing_library

# The commands in the order of `--help`: what they are for, and the arguments of an example of each.
_GROUPS: dict[str, dict[Any, str]] = {
    "Try it": {
        demo: "",
        solve: "table.jpg --out sets.jpg",
    },
    "Follow a game at the table": {
        watch: "--source browser --player Ann --player Ben",
        link: "",
        games: "12",
    },
    "Play an app on a phone": {
        play: "--dry-run",
        profile: "",
    },
    "Teach it your own deck or app": {
        teach: "hearts photos/",
        models: "",
        train: "crops/ --from table --out mine.onnx",
        evaluate: "crops/ --model mine.onnx",
    },
    "Find out what is wrong": {
        doctor: "--source 0",
        record: "frames/ --seconds 30",
    },
    "Puzzles and odds": {
        sets: "2 green striped ovals, 1 red solid diamond",
        count: "puzzle.txt",
        stats: "--cards 15 --games 0",
        reach: "24 3 3 8 8",
    },
}
# Without this, a negative target is taken for an option.
CONTEXT_SETTINGS: dict[Callable[..., None], dict[str, bool]] = {reach: {"ignore_unknown_options": True}}

app = typer.Typer(
    cls=Program,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for heading, examples in _GROUPS.items():
    for command, arguments in examples.items():
        app.command(
            cls=CommandWithWeb if command in (watch, play) else Command,
            context_settings=CONTEXT_SETTINGS.get(command),
            epilog=f"setsight {command.__name__} {arguments}".rstrip(),
            rich_help_panel=heading,
        )(command)


def _print_version(asked: bool) -> None:
    if asked:
        say(f"setsight {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Reads the card game SET from a photo or a camera, finds the sets, and says so when it is unsure."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name may not fit the terminal's encoding.
    try:
        app(prog_name="setsight")
    except SetsightError as error:
        complain(str(error))
        sys.exit(1)
    except ImportError as error:
        if (cause := missing_library(error)) is None:
            raise
        complain(cause)
        sys.exit(1)
    except OSError as error:  # Files are handled where they are opened; this is stdout on a full disk.
        complain(f"{error.filename or 'the output'}: {os_cause(error)}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would try to flush it again.
        sys.exit(1)
