"""`setsight reach`."""

import json
import re
from dataclasses import asdict
from typing import Annotated

import typer

from setsight.cli.terminal import progress, say
from setsight.game.notation import NotationError, quoted, split
from setsight.game.reach import FACE_CARDS, MOST_NUMBERS, find_expression, read_number, tally_hands
from setsight.game.text_tables import reach_table


def reach(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TARGET NUMBER...]", help=f"Up to {MOST_NUMBERS} numbers. A is 1, and J, Q, K are 11 to 13."
        ),
    ] = None,
    table: Annotated[bool, typer.Option("--table", help="Count the hands that reach each target instead.")] = False,
    targets: Annotated[
        list[str] | None, typer.Option(metavar="N,N", help="The table's targets.", show_default="24,36,48,60")
    ] = None,
    cards: Annotated[
        list[str] | None, typer.Option(metavar="N,N", help="The table's hand sizes.", show_default="4,5,6")
    ] = None,
    top: Annotated[
        list[str] | None, typer.Option(metavar="N,N", help="The table's highest cards.", show_default="9,10")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """Play 24 or 36: reach a target with + - * / and brackets, using each number once."""
    tokens = split(" ".join(words or ()).replace("\N{MINUS SIGN}", "-"))
    if option := next((token for token in tokens if re.match(r"-\D", token)), None):
        raise typer.BadParameter(f"no such option: {quoted(option)}")
    if table:
        if tokens:
            raise typer.BadParameter("--table takes its numbers in lists, such as --targets 24,36 --cards 4,5")
        goals = _read_list("--targets", targets or ["24,36,48,60"])
        sizes = _read_list("--cards", cards or ["4,5,6"], MOST_NUMBERS)
        tops = _read_list("--top", top or ["9,10"], FACE_CARDS["K"])
        with progress("Trying hands") as report:
            tallies = tally_hands(goals, sizes, tops, report)
        say(json.dumps({"table": tallies}, default=asdict) if as_json else reach_table(tallies))
    elif targets or cards or top:
        raise typer.BadParameter("--targets, --cards and --top go with --table")
    elif len(tokens) < 2:
        raise typer.BadParameter("give a target and then the numbers, such as: setsight reach 24 3 3 8 8")
    elif len(tokens) - 1 > MOST_NUMBERS:
        raise typer.BadParameter(f"{len(tokens) - 1} numbers would take too long: give {MOST_NUMBERS} at most")
    else:
        _print_expression(*map(read_number, tokens), as_json=as_json)


def _print_expression(target: int, *numbers: int, as_json: bool) -> None:
    if min(numbers) < 0:
        raise NotationError(f"{min(numbers)} is not a card: only the target may be negative")
    expression = find_expression(target, numbers)
    if as_json:
        say(json.dumps({"target": target, "numbers": numbers, "expression": expression}))
    elif expression:
        say(f"{expression} = {target}")
    else:
        say(f"No way to reach {target} from {' '.join(map(str, numbers))}")


def _read_list(option: str, texts: list[str], most: int | None = None) -> list[int]:
    try:
        numbers = list(dict.fromkeys(map(read_number, split(" ".join(texts)))))
    except NotationError as error:
        raise typer.BadParameter(error.cause, param_hint=option) from error
    if not numbers or (most and not all(1 <= number <= most for number in numbers)):
        raise typer.BadParameter(f"give numbers from 1 to {most}" if most else "give a number", param_hint=option)
    return numbers
