"""`setsight evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.terminal import ModelOption, printable

_MISTAKES_SHOWN = 20


def evaluate(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="A folder of crops, with a folder per card.")],
    model: ModelOption = "table",
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts and the mistakes as JSON.")] = False,
) -> None:
    """Count how many labelled crops a model reads right."""
    from setsight.dataset import evaluation, folders
    from setsight.vision.classify import Classifier

    result = evaluation.evaluate(Classifier(model), folders.read_dataset(dataset))
    counts = result.counts
    if as_json:
        mistakes = [
            {"file": str(m.crop.path), "label": str(m.crop.card), "read": str(m.read), "confidence": m.confidence}
            for m in result.mistakes
        ]
        print(json.dumps({**counts, "attributes": result.right_by_attribute, "mistakes": mistakes}))
        return
    for name, right in {"cards": counts["right"], **result.right_by_attribute}.items():
        print(f"{name:<7}{right:>6} of {counts['cards']} right  {right / counts['cards']:.2%}")
    print(f"{counts['sure_wrong']} sure but wrong, {counts['unsure_right']} right but unsure")
    for mistake in result.mistakes[:_MISTAKES_SHOWN]:
        print(f"  {printable(str(mistake.crop.path))}: read as {mistake.read} ({mistake.confidence:.0%})")
    if len(result.mistakes) > _MISTAKES_SHOWN:
        print(f"  and {len(result.mistakes) - _MISTAKES_SHOWN} more; --json lists them all")
