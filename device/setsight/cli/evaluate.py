"""`setsight evaluate`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from setsight.cli.options import ModelOption


def evaluate(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="A folder of crops, with a folder per card.")],
    model: ModelOption = "table",
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts and the mistakes as JSON.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PICTURE", help="Save a contact sheet of the mistakes: a .jpg, .png or .webp file."),
    ] = None,
) -> None:
    """Count how many labelled crops a model reads right, and show what it confuses."""
    from setsight.dataset import contact_sheet, evaluation, folders, manifest
    from setsight.dataset.report import to_dict, to_text
    from setsight.vision.classifier import Classifier

    classifier = Classifier(model)
    words = classifier.info.words
    crops = evaluation.relabel(folders.read_dataset(dataset), manifest.load_manifest(dataset).words, words)
    result = evaluation.evaluate(classifier, crops)
    print(json.dumps(to_dict(result)) if as_json else to_text(result, words), flush=True)
    if out is not None:
        print(contact_sheet.save_contact_sheet(result, words, out), file=sys.stderr)
    elif result.mistakes and not as_json:
        print("To see the mistakes, add --out mistakes.jpg", file=sys.stderr)
