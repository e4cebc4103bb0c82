"""Runs a training for `train` and `teach`, with progress bars and the comparison."""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setsight.cli.terminal import complain, plain_console
from setsight.errors import how_to_install

if TYPE_CHECKING:
    from setsight.vision.model import ModelInfo

NEEDS_EXTRA = f"training needs PyTorch and ONNX. {how_to_install('train')}"


def can_train() -> bool:
    return all(map(importlib.util.find_spec, ("torch", "onnx", "onnxscript")))


def run_training(
    out: Path,
    datasets: tuple[Path, ...],
    start: str | None,
    steps: int | None,
    seed: int = 0,
    screens: bool = False,
    force: bool = False,
    start_over: bool = False,
) -> "ModelInfo":
    from rich.progress import Progress, TaskID, TimeElapsedColumn

    from setsight_training.train import Recipe, WorseError, train, usual_steps

    recipe = Recipe(datasets, start, steps or usual_steps(datasets, start, screens), seed, screens, force, start_over)
    # Drawing and learning take turns, so the estimate must span several of each.
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    progress = Progress(*columns, console=plain_console(stderr=True), speed_estimate_period=600, refresh_per_second=2)
    bars: dict[str, TaskID] = {}
    comparison = None

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            progress.start()
            bars[stage] = progress.add_task(stage, total=total, completed=done)
        progress.update(bars[stage], completed=done)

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
