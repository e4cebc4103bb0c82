"""What every command does alike: its help, `-v`, and the way that it reports misuse."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from setsight.cli.help import usage_pieces, write_command_help, write_overview
from setsight.errors import UsageError
from setsight.files import printable

# Click's UsageError. Typer does not export it, and its later versions have their own copy of Click.
_Misuse: Any = typer.BadParameter.__base__


def _shared_options(
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each step on stderr.")] = False,
) -> None:
    """Typer makes options only from a function's parameters."""


class Command(TyperCommand):
    """Adds `-v` to a command, and treats a UsageError as misuse."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        (shared := typer.Typer(add_completion=False)).command()(_shared_options)
        self.params += typer.main.get_command(shared).params

    def invoke(self, ctx: Any) -> Any:
        logging.getLogger("setsight").setLevel(logging.DEBUG if ctx.params.pop("verbose") else logging.INFO)
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise typer.BadParameter(error.cause, ctx, param_hint=error.option) from error

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return usage_pieces(self)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        write_command_help(self, ctx, formatter)


class Program(TyperGroup):
    """`setsight` itself. Every message of misuse passes through it, whether Typer or a command wrote it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:  # Typer's no_args_is_help would pass the help as such a message.
            typer.echo(ctx.get_help())
            raise typer.Exit(2)
        with _printable_misuse():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _printable_misuse():
            return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        write_overview(self, ctx, formatter)


@contextmanager
def _printable_misuse() -> Iterator[None]:
    """The message may quote what was typed, escape codes and all."""
    try:
        yield
    except _Misuse as error:
        error.message = printable(error.message)
        raise
