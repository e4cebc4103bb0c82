"""`setsight evaluate`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.cli.options import ModelOption
from setsight.cli.terminal import printable
from setsight.game.words import Words

if TYPE_CHECKING:
    from setsight.dataset.evaluation import Evaluation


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
    from setsight.cli.evaluation_report import to_dict, to_text
    from setsight.dataset import evaluation, folders, manifest
    from setsight.vision.classifier import Classifier

    classifier = Classifier(model)
    words = classifier.info.words
    crops = evaluation.relabel(folders.read_dataset(dataset), manifest.load_manifest(dataset).words, words)
    result = evaluation.evaluate(classifier, crops)
    print(json.dumps(to_dict(result)) if as_json else to_text(result, words), flush=True)
    if out is not None:
        print(_save_sheet(result, words, out), file=sys.stderr)
    elif result.mistakes and not as_json:
        print("To see the mistakes, add --out mistakes.jpg", file=sys.stderr)


def _save_sheet(result: "Evaluation", words: Words, out: Path) -> str:
    """Says what was done."""
    from setsight.dataset.contact_sheet import MOST_ON_A_SHEET, draw_contact_sheet
    from setsight.vision.saving import save_picture
    from setsight.vision.wording import counted

    if not (count := len(result.mistakes)):
        return f"No mistakes, so nothing was saved to {printable(str(out))}"
    save_picture(draw_contact_sheet(result.mistakes, words), out)
    capped = f"the {MOST_ON_A_SHEET} surest of " if count > MOST_ON_A_SHEET else ""
    return f"Saved {capped}{counted(count, 'mistake')} to {printable(str(out))}"
