"""`setsight demo`."""

from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.terminal import printable


def demo(
    out: Annotated[Path, typer.Option(metavar="PATH", help="Where to save the annotated picture.")] = Path("demo.jpg"),
    seed: Annotated[int, typer.Option(min=0, help="Another seed deals other cards.")] = 0,
) -> None:
    """Draw a table, read it, and save the annotated picture. Needs no camera and no cards."""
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
