"""The `setsight` command. Each command imports its heavy libraries itself, so that `--help` starts at once."""

import io
import os
import sys
from collections.abc import Callable

import typer

from setsight.cli.count import count
from setsight.cli.demo import demo
from setsight.cli.doctor import doctor
from setsight.cli.evaluate import evaluate
from setsight.cli.games import games
from setsight.cli.link import link
from setsight.cli.options import Command
from setsight.cli.play import play
from setsight.cli.reach import reach
from setsight.cli.record import record
from setsight.cli.sets import sets
from setsight.cli.solve import solve
from setsight.cli.stats import stats
from setsight.cli.teach import teach
from setsight.cli.terminal import complain
from setsight.cli.train import train
from setsight.cli.watch import CommandWithWeb, watch
from setsight.errors import SetsightError, os_cause

app = typer.Typer(
    help="Reads the card game SET from a photo or a camera, finds the sets, and says so when it is unsure.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
MATHS_COMMANDS: list[Callable[..., None]] = [sets, count, stats, reach]
# Or a negative target is taken for an option.
CONTEXT_SETTINGS: dict[Callable[..., None], dict[str, bool]] = {reach: {"ignore_unknown_options": True}}
_COMMANDS: list[Callable[..., None]] = [solve, demo, watch, link, games, play, record, doctor, teach, train, evaluate]
for command in _COMMANDS + MATHS_COMMANDS:
    kind = CommandWithWeb if command is watch else Command
    app.command(cls=kind, context_settings=CONTEXT_SETTINGS.get(command))(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name may not fit the terminal's encoding.
    try:
        app(prog_name="setsight")
    except SetsightError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:  # Files are handled where they are opened; this is stdout on a full disk.
        complain(f"{error.filename or 'the output'}: {os_cause(error)}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python tries to flush it again.
        sys.exit(1)
