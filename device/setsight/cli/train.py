"""`setsight train`."""

from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.terminal import printable
from setsight.cli.training_run import NEEDS_EXTRA, can_train, run_training
from setsight.errors import SetsightError

StepsOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Batches to learn from. More take longer.", show_default=False)
]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Go on with too little data, and keep a model that scores worse.")
]


def train(
    out: Annotated[Path, typer.Option(metavar="F.onnx", dir_okay=False, help="The model file to write.")],
    datasets: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DATASET]...", help="Folders of real crops, a folder per card.", show_default=False),
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="M", help="Go on from this model.")] = None,
    steps: StepsOption = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")] = 0,
    screens: Annotated[
        bool, typer.Option("--screens", help="Learn screenshots, not photos. `--from phone` implies it.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Train a model on drawn cards, plus any folders of real crops."""
    if out.suffix.lower() != ".onnx":
        raise typer.BadParameter("the name must end in .onnx", param_hint="--out")
    if not can_train():
        raise SetsightError(NEEDS_EXTRA)
    info = run_training(out, tuple(datasets or ()), start, steps, seed, screens, force)
    score = "" if "comparison" in info.scores else f": {info.scores['card']:.1%} of cards right on held-out examples"
    print(f"Wrote {printable(str(out))}{score}.")
