"""`setsight sets`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer

from setsight.cli.terminal import say
from setsight.game import DECK, find_sets, third_card
from setsight.game.notation import NotationError, TypedCard, broken_rules, read_cards


def sets(
    words: Annotated[list[str], typer.Argument(metavar="CARD...", help="Such as 2 green striped oval, 2sgo or 3tSg.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """List the sets among typed cards. Given two cards, name the third."""
    typed = read_cards(" ".join(words))
    if len(typed) < 2:
        raise NotationError("give two cards or more")
    cards, notation = [DECK[card.place] for card in typed], typed[0].notation
    found = find_sets(cards)
    third = TypedCard(third_card(*cards).index, notation) if len(cards) == 2 else None
    reasons = broken_rules(cards, notation) if len(cards) == 3 else []
    if as_json:
        described = {"cards": list(map(_to_dict, typed)), "sets": found, "third": third and _to_dict(third)}
        say(json.dumps({**described, "reasons": reasons}))
    elif third:
        say(f"The third card is {third}")
    elif found:
        headline = f"{len(found)} set{'s' if len(found) > 1 else ''} among {len(cards)} cards"
        say(headline, *("  " + ", ".join(str(typed[position]) for position in members) for members in found))
    elif reasons:
        say("Not a set", *(f"  {reason}" for reason in reasons))
    else:
        say(f"No set among {len(cards)} cards")


def _to_dict(card: TypedCard) -> dict[str, Any]:
    return {**asdict(DECK[card.place]), "label": str(card)}
