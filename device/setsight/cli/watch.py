"""`setsight watch`."""

import json
from collections.abc import Collection
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setsight.app.signals import stop_on_signals
from setsight.cli.command import Command
from setsight.cli.invitation import invite
from setsight.cli.options import ConfigOption, FpsOption, ModelOverride, PanelOption, SourceOption, serving_at
from setsight.cli.terminal import complain, plain_console, say
from setsight.errors import validation_cause
from setsight.files import printable
from setsight.sources import is_browser

if TYPE_CHECKING:
    from setsight.config.settings import Settings
    from setsight.match.loop import News


_GAME = "The game"
ModeName = StrEnum("ModeName", ["show", "hint", "referee", "aim"])
RulesName = StrEnum("RulesName", ["standard", "junior"])
Level = StrEnum("Level", ["none", "easy", "medium", "hard"])


def _game_option(flags: str, explanation: str, **more: Any) -> Any:
    return typer.Option(flags, help=explanation, rich_help_panel=_GAME, case_sensitive=False, **more)


def watch(
    source: SourceOption = None,
    panel: PanelOption = None,
    web: Annotated[
        bool, typer.Option("--web", help="Also show the game in a browser. [HOST:]PORT may follow.")
    ] = False,
    # It is an argument, because Typer has no option whose value may be left out.
    address: Annotated[str | None, typer.Argument(metavar="--web [HOST:]PORT", hidden=True)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each event.")] = False,
    fps: FpsOption = None,
    config: ConfigOption = None,
    model: ModelOverride = None,
    players: Annotated[
        list[str] | None,
        _game_option(
            "--player",
            "Once for each player. SIDE is left, right, top or bottom of the picture.",
            metavar="NAME[@SIDE]",
        ),
    ] = None,
    mode: Annotated[
        ModeName | None,
        _game_option("--mode", "`referee` rules on claims, and reveals nothing.", metavar="|".join(ModeName)),
    ] = None,
    hint_after: Annotated[
        float | None, _game_option("--hint-after", "When referee mode begins to hint.", metavar="SECONDS")
    ] = None,
    rules: Annotated[
        RulesName | None,
        _game_option("--rules", "Junior is the solid cards, nine at a time.", metavar="|".join(RulesName)),
    ] = None,
    opponent: Annotated[
        Level | None, _game_option("--opponent", "setsight plays too.", metavar="|".join(Level))
    ] = None,
    penalty: Annotated[bool | None, _game_option("--penalty/--no-penalty", "A wrong claim costs a point.")] = None,
    hide_scores: Annotated[
        bool | None, _game_option("--hide-scores/--show-scores", "Hide the scores until the end.")
    ] = None,
    keep: Annotated[
        bool | None, _game_option("--keep/--no-keep", "Store the games. By default, only a camera's are stored.")
    ] = None,
) -> None:
    """Follow a game through a camera, and show its sets. Ctrl-C ends it."""
    if address is not None and not web:
        raise typer.BadParameter(f"unexpected argument {address!r}: a source needs --source, and a port --web")
    with stop_on_signals():
        from setsight.config.load import settings_for

        settings = settings_for(config, source, fps, panel, model)
        game = {
            "players": players or None,
            "rules": rules and rules.value,
            "opponent": opponent and opponent.value,
            "hint_after": hint_after,
            "penalty": penalty,
            "hide_scores": hide_scores,
            "keep": keep,
        }
        settings = _with_game(settings, game, mode)
        if web or is_browser(settings.camera.source):
            settings = serving_at(settings, address)
        options: dict[str, Any] = {"model": model, "panel.mode": mode, "panel.kind": panel}
        options |= {f"game.{name}": value for name, value in game.items()}
        flagged = [key for key, value in options.items() if value is not None]
        run_appliance(settings, as_json, fps, flagged)


def _with_game(settings: "Settings", options: dict[str, Any], mode: ModeName | None) -> "Settings":
    from pydantic import ValidationError

    given = {name: value for name, value in options.items() if value is not None}
    try:
        game = settings.game.model_validate(
            {name: getattr(settings.game, name) for name in settings.game.model_fields_set} | given
        )
    except ValidationError as error:
        first = error.errors()[0]
        flag = "--player" if first["loc"][0] == "players" else f"--{first['loc'][0]}".replace("_", "-")
        raise typer.BadParameter(validation_cause(first), param_hint=flag) from error
    panel = settings.panel.model_copy(update={"mode": mode.value} if mode else {})
    return settings.model_copy(update={"game": game, "panel": panel})


def run_appliance(
    settings: "Settings", as_json: bool, replay_fps: float | None = None, flagged: Collection[str] = ()
) -> None:
    from setsight.app.appliance import Appliance

    terminal = settings.panel.kind == "terminal" or (settings.panel.kind == "auto" and not as_json)

    last_line = ""

    def report(event: "News", line: str) -> None:
        nonlocal last_line
        if as_json:
            say(json.dumps(event.to_dict()))
        elif not terminal:
            # While the last cards are cleared away, each board is still the end of that one game.
            if line != last_line or not line.startswith("Game over"):
                say(f"frame {event.frame}: {printable(line)}")
            last_line = line

    announce = partial(invite, sentence="the web view is at {link}", tell=complain)
    appliance = Appliance(settings, report, announce, plain_console(stderr=as_json) if terminal else None, flagged)
    if fault := appliance.run(replay_fps, real_time=not as_json):
        raise typer.Exit(1) from fault


class CommandWithWeb(Command):
    """Takes `--web=PORT` too, though to Typer `--web` is a switch and the address an argument."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        split = (word.split("=", 1) if word.startswith("--web=") else [word] for word in args)
        return super().parse_args(ctx, [word for words in split for word in words])
