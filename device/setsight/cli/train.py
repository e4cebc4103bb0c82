"""`setsight train`."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.terminal import complain, plain_console
from setsight.errors import SetsightError
from setsight.files import printable
from setsight.installation import how_to_install


def train(
    out: Annotated[Path, typer.Option(metavar="F.onnx", dir_okay=False, help="The model file to write.")],
    datasets: Annotated[
        list[Path] | None, typer.Argument(metavar="[DATASET]...", help="Folders of real crops, a folder per card.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help="Go on from this model.")] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, max=10_000_000, metavar="N", help="Batches to learn from. More take longer.")
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same model.")
    ] = 0,
    screens: Annotated[
        bool, typer.Option("--screens", help="Learn screenshots, not photos. `--from phone` implies it.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Go on with too little data, and keep a model that scores worse.")
    ] = False,
) -> None:
    """Train a model on drawn cards, plus any folders of real crops."""
    if out.suffix.lower() != ".onnx":
        raise typer.BadParameter("the name must end in .onnx", param_hint="--out")
    if not all(map(importlib.util.find_spec, ("torch", "onnxscript"))):
        raise SetsightError(f"training needs PyTorch. {how_to_install('train')}")

    from rich.progress import Progress, TaskID, TimeElapsedColumn

    from setsight_training.train import Recipe, usual_steps
    from setsight_training.train import train as run_training

    recipe = Recipe(tuple(datasets or ()), start, steps or usual_steps(datasets or (), start), seed, screens, force)
    # Drawing and learning take turns, so the estimate must span several of each.
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    progress = Progress(*columns, console=plain_console(stderr=True), speed_estimate_period=600, refresh_per_second=2)
    bars: dict[str, TaskID] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            progress.start()
            bars[stage] = progress.add_task(stage, total=total, completed=done)
        progress.update(bars[stage], completed=done, total=total)

    try:
        info = run_training(recipe, out, report)
    except KeyboardInterrupt:
        complain("interrupted: no model was written; the same command goes on from the last checkpoint")
        raise
    finally:
        if bars:
            progress.stop()
    print(f"Wrote {printable(str(out))}: {info.scores['card']:.1%} of cards right on newly drawn examples.")
