"""`setsight demo`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from setsight.app.signals import stop_on_signals
from setsight.cli.invitation import invite
from setsight.cli.options import serving_at
from setsight.files import printable


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Only read one drawn table, and save the annotated picture.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Another seed deals other cards.")] = 0,
    web: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Where to serve it. 0.0.0.0:8181 lets a phone watch.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser, if there is one.")] = True,
) -> None:
    """Watch a simulated game in your browser. Needs no camera and no cards. Ctrl-C ends it."""
    if out is not None:
        if web is not None:
            raise typer.BadParameter("--out saves a picture and serves nothing", param_hint="--web")
        _save_a_drawn_table(out, seed)
        return
    with stop_on_signals():
        run_demo(seed, web, browser)


def run_demo(seed: int, address: str | None, open_browser: bool) -> None:
    from setsight.app.demo import serve_demo, usual_or_any_port
    from setsight.config.settings import Settings

    settings = serving_at(Settings(), address or usual_or_any_port())  # Not the config: it describes a real table.
    serve_demo(settings, seed, partial(invite, sentence="The demo is at {link} (Ctrl-C ends it)", browser=open_browser))


def _save_a_drawn_table(out: Path, seed: int) -> None:
    from setsight.app.demo import drawn_table
    from setsight.cli.report import print_reading
    from setsight.vision.annotate import annotate
    from setsight.vision.reader import Reader
    from setsight.vision.saving import save_picture

    reading = Reader().read(picture := drawn_table(seed))
    print_reading("A drawn table", reading)
    save_picture(annotate(picture, reading), out)
    print(f"Saved the annotated picture as {printable(str(out))}")
