"""`setsight games`."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.cli.terminal import complain, plain_console, say
from setsight.errors import StoreError
from setsight.files import SERVICE_STATE, printable

if TYPE_CHECKING:
    from setsight.match.recap import RecapStep, Summary
    from setsight.match.store import GameStore
    from setsight.table.game import Game


def games(
    number: Annotated[int | None, typer.Argument(metavar="[ID]", min=1, help="Give this game's recap.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each game.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the game with that ID.")] = False,
) -> None:
    """List the stored games, with each player's wins and best time, or step through one."""
    from setsight.match.recap import recap
    from setsight.match.store import FILE_NAME, GameStore, store_path

    usual = (store_path(), SERVICE_STATE / FILE_NAME)
    store = GameStore(next(filter(os.path.exists, usual), usual[0]))
    if number is None:
        if delete:
            raise typer.BadParameter("give the ID of the game to delete", param_hint="--delete")
        _print_history(_summaries_as_shown(store), as_json)
    elif delete and store.delete(number):
        say(json.dumps({"deleted": number}) if as_json else f"Deleted game {number}.")
    elif (log := store.load(number)) is None:
        raise StoreError(f"there is no game {number}: `setsight games` lists them")
    elif number == _hiding_scores(store):
        raise StoreError(f"game {number} hides its scores, so its recap opens when it is over")
    elif as_json:
        say(json.dumps({"id": number, **recap(log.game)}))
    else:
        _print_recap(number, log.game)


def _hiding_scores(store: "GameStore") -> int | None:
    """Only the newest game can still be on the table."""
    return store.number_of(log.key) if (log := store.latest()) and log.game.hides_scores else None


def _summaries_as_shown(store: "GameStore") -> "dict[int, Summary]":
    summaries, warnings = store.history()
    for warning in warnings:
        complain(f"warning: {warning}")
    for number, game in summaries.items():
        # A game whose log is damaged can never be resumed, so it has nothing to give away.
        with suppress(StoreError):
            if not game.over and (log := store.load(number)) and log.game.setup.hide_scores:
                summaries[number] = game.without_secrets()
    return summaries


def _print_history(summaries: "dict[int, Summary]", as_json: bool) -> None:
    from setsight.match.recap import standings

    if as_json:
        for number, game in summaries.items():
            say(json.dumps({"id": number, **game.to_dict()}))
        return
    if not summaries:
        say("No games are stored yet. `setsight watch` stores each game that a camera follows.")
        return
    rows = (
        (number, _began(game), game.sets, _scores(game.scores), _outcome(game))
        for number, game in reversed(summaries.items())
    )
    _print_table(("ID", "Began", "Sets", "Scores", "Result"), rows)
    if players := standings(summaries.values()):
        best = ((one.name, one.games, one.wins, _time(one.best_seconds)) for one in players)
        _print_table(("Player", "Games", "Wins", "Best time"), best)


def _print_recap(number: int, played: "Game") -> None:
    from setsight.match.recap import recap, summarise

    game, described = summarise(played), recap(played)
    say(printable(f"Game {number}, {_began(game)}: {_outcome(game)}. {_scores(game.scores)}".strip()))
    for turn, step in enumerate(described["steps"], 1):
        say("", printable(f"{turn}. {len(step['cards'])} cards. {_happening(step, turn == len(described['steps']))}"))
        for kind, sets in (("Taken", [step["taken"]] if step["taken"] else []), ("Unseen", step["unseen"])):
            for cards in sets:
                say(printable(f"   {kind}: {', '.join(cards)}"))
    say("", "The sets that each player found, of those that lay on the table:")
    rows = (
        (
            kind["differing"],
            kind["taken"] + kind["unseen"],
            kind["unseen"],
            *(kind["found"][name] for name in game.scores),
        )
        for kind in described["kinds"]
    )
    _print_table(("Attributes differing", "Sets", "Unseen", *game.scores), rows)


def _happening(step: "RecapStep", last: bool) -> str:
    if step["taken"] is None:
        return "The last board." if last else "More were dealt."
    if step["valid"] is None:
        return "Cards left with no ruling."
    who = f" by {step['player']}" if step["player"] else ""
    after = "" if step["seconds"] is None else f" after {_time(step['seconds'])}"
    return f"{'A set' if step['valid'] else 'A wrong claim'}{who}{after}."


def _began(game: "Summary") -> str:
    from setsight.table.game import UNKNOWN_DATE

    return "date unknown" if game.started == UNKNOWN_DATE else f"{game.started:%Y-%m-%d %H:%M}"


def _scores(scores: dict[str, int]) -> str:
    return ", ".join(f"{name} {points}" for name, points in scores.items())


def _outcome(game: "Summary") -> str:
    winners = game.winners if len(game.scores) > 1 else []
    outcome = "unfinished" if not game.over else "finished" if not winners else f"won by {' and '.join(winners)}"
    return outcome + " (Junior)" * (game.rules == "junior") + f" ({game.opponent})" * bool(game.opponent)


def _time(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.1f} s"


def _print_table(titles: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    from rich import box
    from rich.table import Column, Table

    table = Table(*(Column(printable(title), overflow="fold") for title in titles), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    plain_console().print(table)
