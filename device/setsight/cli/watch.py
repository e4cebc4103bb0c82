"""`setsight watch`."""

from typing import Annotated

import typer

from setsight.cli.options import ConfigOption, FpsOption, ModelOverride, PanelOption, SourceOption, settings_for
from setsight.cli.signals import stop_on_signals
from setsight.cli.web_options import serving_at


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
        settings = settings_for(config, source, fps, panel, model)
        if web:
            settings = serving_at(settings, address)

        from setsight.cli.appliance import run_appliance

        run_appliance(settings, as_json, replay_fps=fps)
