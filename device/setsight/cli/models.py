"""`setsight models`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from setsight.cli.terminal import say
from setsight.errors import ModelError, os_cause
from setsight.files import printable


def models(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only this model.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each model.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", "--delete", help="Remove that taught model. Its photos and labels are kept.")
    ] = False,
) -> None:
    """List the models, or remove one that you taught."""
    if remove and name is None:
        raise typer.BadParameter("give the NAME of the model to remove", param_hint="--remove")

    from setsight.vision.model import installed_models, shipped_models

    installed, shipped = installed_models(), shipped_models()
    names = sorted(installed, key=lambda other: (other not in shipped, other))
    if name is not None and name not in installed:
        raise ModelError(f"there is no model {name!r}: the models are {', '.join(names)}")
    if name is not None and remove:
        if name in shipped:
            raise ModelError(f"{name} comes with setsight, and only a taught model can be removed")
        _remove(name, installed[name], as_json)
        return
    for listed in names if name is None else [name]:
        described = {"name": listed, "shipped": listed in shipped, **_describe(installed[listed])}
        say(*([json.dumps(described)] if as_json else map(printable, _in_words(described))))


def _remove(name: str, path: Path, as_json: bool) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise ModelError(f"cannot remove: {os_cause(error)}", path) from error
    say(json.dumps({"removed": name}) if as_json else printable(f"Removed {name}. Its photos and labels are kept."))


def _describe(path: Path) -> dict[str, Any]:
    from setsight.vision.classifier import Classifier
    from setsight.vision.medium import medium_of

    try:
        info = Classifier(path).info
    except ModelError as error:
        return {"path": str(path), "error": error.cause}
    return {"path": str(path), "reads": medium_of(info.screens).name, "words": info.words.to_dict()}


def _in_words(model: dict[str, Any]) -> list[str]:
    title = f"{model['name']} ({'shipped' if model['shipped'] else 'taught'})"
    if "error" in model:
        return [f"{title} cannot be used: {model['error']}", f"  {model['path']}"]
    deck = "; ".join(", ".join(words) for words in model["words"].values())
    return [f"{title} reads {model['reads']}", f"  {deck}", f"  {model['path']}"]
