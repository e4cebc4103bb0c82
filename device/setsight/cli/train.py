"""`setsight train`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setsight.cli.terminal import complain, plain_console
from setsight.errors import SetsightError
from setsight.files import printable

if TYPE_CHECKING:
    from setsight.vision.model import ModelInfo

StepsOption = Annotated[
    int | None,
    typer.Option(
        min=1, max=10_000_000, metavar="N", help="Batches to learn from. More take longer.", show_default=False
    ),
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
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help="Go on from this model.")] = None,
    steps: StepsOption = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same model.")
    ] = 0,
    screens: Annotated[
        bool, typer.Option("--screens", help="Learn screenshots, not photos. `--from phone` implies it.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Train a model on drawn cards, plus any folders of real crops."""
    from setsight.teach.install import NEEDS_EXTRA, can_train

    if out.suffix.lower() != ".onnx":
        raise typer.BadParameter("the name must end in .onnx", param_hint="--out")
    if not can_train():
        raise SetsightError(NEEDS_EXTRA)
    info = run_training(out, tuple(datasets or ()), start, steps, seed, screens, force)
    score = "" if "comparison" in info.scores else f": {info.scores['card']:.1%} of cards right on held-out examples"
    print(f"Wrote {printable(str(out))}{score}.")


def run_training(
    out: Path,
    datasets: tuple[Path, ...],
    start: str | None,
    steps: int | None,
    seed: int = 0,
    screens: bool = False,
    force: bool = False,
    start_over: bool = False,
    watcher: Callable[[str, int, int], None] | None = None,
) -> "ModelInfo":
    """`watcher` is told what the terminal shows: the stage, how much of it is done, and of how much."""
    from rich.progress import Progress, TaskID, TimeElapsedColumn

    from setsight_training.teaching import WorseError
    from setsight_training.train import Recipe, train, usual_steps

    most = steps or usual_steps(datasets, start, screens)
    recipe = Recipe(datasets, start, most, seed, screens, force, start_over, stop_early=steps is None)
    # Drawing and learning take turns, so the estimate must span several of each.
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    progress = Progress(*columns, console=plain_console(stderr=True), speed_estimate_period=600, refresh_per_second=2)
    bars: dict[str, TaskID] = {}
    comparison = None

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            progress.start()
            bars[stage] = progress.add_task(stage, total=total, completed=done)
        progress.update(bars[stage], completed=done, total=total)
        if watcher:
            watcher(stage, done, total)

    try:
        info = train(recipe, out, report)
        comparison = info.scores.get("comparison")
    except KeyboardInterrupt:
        complain("interrupted: no model was written; the same command goes on from the last checkpoint")
        raise
    except WorseError as error:
        comparison = error.comparison
        raise
    finally:
        if bars:
            progress.stop()
        if comparison:
            _print_comparison(comparison)
    return info


def _print_comparison(comparison: dict[str, Any]) -> None:
    print(f"Right, of {comparison['cards']} cards from pictures that were held out:\n{'before':>16}{'after':>7}")
    for name, before in comparison["before"].items():
        print(f"  {name:<7}{before:>7}{comparison['after'][name]:>7}")
