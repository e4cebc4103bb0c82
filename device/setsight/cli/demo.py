"""`setsight demo`."""

from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.signals import stop_on_signals
from setsight.cli.terminal import printable


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Only read one drawn table, and save the annotated picture.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed deals other cards.")] = 0,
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
        from setsight.cli.browser_demo import run_demo

        run_demo(seed, web, browser)


def _save_a_drawn_table(out: Path, seed: int) -> None:
    import numpy as np

    from setsight.cli.report import print_reading
    from setsight.sim.scene import Setting, deal, draw_scene
    from setsight.vision.annotate import annotate
    from setsight.vision.reader import Reader
    from setsight.vision.saving import save_picture

    rng = np.random.default_rng(seed)
    picture = draw_scene(deal(12, rng), Setting(size=(1600, 900), tilt=22, turn=-2), rng).picture
    reading = Reader().read(picture)
    print_reading("A drawn table", reading)
    save_picture(annotate(picture, reading), out)
    print(f"Saved the annotated picture as {printable(str(out))}")
