"""`setsight watch`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setsight.app.signals import stop_on_signals
from setsight.cli.options import Command, ConfigOption, FpsOption, ModelOverride, PanelOption, SourceOption, serving_at
from setsight.cli.terminal import plain_console, say
from setsight.files import printable

if TYPE_CHECKING:
    from setsight.config.settings import Settings
    from setsight.table.loop import NewBoard, Taken


def watch(
    source: SourceOption = None,
    panel: PanelOption = None,
    web: Annotated[
        bool, typer.Option("--web", help="Also show the game in a browser. [HOST:]PORT may follow.")
    ] = False,
    # An argument, because Typer has no option whose value may be left out.
    address: Annotated[str | None, typer.Argument(metavar="--web [HOST:]PORT", show_default=False, hidden=True)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each new board.")] = False,
    fps: FpsOption = None,
    config: ConfigOption = None,
    model: ModelOverride = None,
) -> None:
    """Follow a game through a camera, and show its sets. Ctrl-C ends it."""
    if address is not None and not web:
        raise typer.BadParameter(f"unexpected argument {address!r}: a source needs --source, and a port --web")
    with stop_on_signals():
        from setsight.config.load import settings_for

        settings = settings_for(config, source, fps, panel, model)
        run_appliance(serving_at(settings, address) if web else settings, as_json, replay_fps=fps)


def run_appliance(settings: "Settings", as_json: bool, replay_fps: float | None = None) -> None:
    from setsight.app.appliance import Appliance, in_words

    terminal = settings.panel.kind == "terminal" or (settings.panel.kind == "auto" and not as_json)

    def report(event: "NewBoard | Taken") -> None:
        if as_json:
            say(json.dumps(event.to_dict()))
        elif not terminal:
            say(f"frame {event.frame}: {printable(in_words(event))}")

    appliance = Appliance(settings, report, plain_console(stderr=as_json) if terminal else None)
    if fault := appliance.run(replay_fps, real_time=not as_json):
        raise typer.Exit(1) from fault


class CommandWithWeb(Command):
    """Takes `--web=PORT` too, though to Typer `--web` is a switch and the address an argument."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        split = (word.split("=", 1) if word.startswith("--web=") else [word] for word in args)
        return super().parse_args(ctx, [word for words in split for word in words])
