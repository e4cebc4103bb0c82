"""`setsight models`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setsight.cli.terminal import say
from setsight.errors import ModelError, failing_as
from setsight.files import printable

if TYPE_CHECKING:
    from setsight.teach.decks import Deck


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

    from setsight.teach.decks import all_decks

    decks = {name: deck for name, deck in all_decks().items() if deck.model}
    if name is not None and name not in decks:
        raise ModelError(f"there is no model {name!r}: the models are {', '.join(decks)}")
    if name is not None and remove:
        if decks[name].shipped:
            raise ModelError(f"{name} comes with setsight, and only a taught model can be removed")
        _remove(decks[name], as_json)
        return
    for deck in decks.values() if name is None else [decks[name]]:
        described = _describe(deck)
        say(*([json.dumps(described)] if as_json else map(printable, _in_words(described))))


def _remove(deck: "Deck", as_json: bool) -> None:
    assert deck.model is not None
    with failing_as(ModelError, "cannot remove", deck.model):
        deck.model.unlink()
    sentence = printable(f"Removed {deck.name}. Its photos and labels are kept.")
    say(json.dumps({"removed": deck.name}) if as_json else sentence)


def _describe(deck: "Deck") -> dict[str, Any]:
    from setsight.vision.medium import medium_of

    described = {"name": deck.name, "shipped": deck.shipped, "path": str(deck.model)}
    if deck.info is None:
        return described | {"error": deck.error}
    return described | {"reads": medium_of(deck.info.screens).name, "words": deck.info.words.to_dict()}


def _in_words(model: dict[str, Any]) -> list[str]:
    title = f"{model['name']} ({'shipped' if model['shipped'] else 'taught'})"
    if "error" in model:
        return [f"{title} cannot be used: {model['error']}", f"  {model['path']}"]
    deck = "; ".join(", ".join(words) for words in model["words"].values())
    return [f"{title} reads {model['reads']}", f"  {deck}", f"  {model['path']}"]
