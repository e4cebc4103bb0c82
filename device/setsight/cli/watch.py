"""`setsight watch`."""

from typing import Annotated

import typer

from setsight.cli.options import FpsOption, ModelOverride, PanelOption, SourceOption, settings_for
from setsight.cli.signals import stop_on_signals
from setsight.cli.terminal import ConfigOption


def watch(
    source: SourceOption = None,
    panel: PanelOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each new board.")] = False,
    fps: FpsOption = None,
    config: ConfigOption = None,
    model: ModelOverride = None,
) -> None:
    """Follow a game through a camera, and show its sets. Ctrl-C ends it."""
    with stop_on_signals():
        settings = settings_for(config, source, fps, panel, model)

        from setsight.cli.appliance import run_appliance

        run_appliance(settings, as_json, replay_fps=fps)
