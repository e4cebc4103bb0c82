"""`setsight sets`."""

from typing import Annotated

import typer

from setsight.cli.terminal import say
from setsight.game import DECK, find_sets, third_card
from setsight.game.notation import NotationError, broken_rules, read_cards


def sets(
    words: Annotated[list[str], typer.Argument(metavar="CARD...", help="Such as 2 green striped oval, 2sgo or 3tSg.")],
) -> None:
    """List the sets among typed cards. Given two cards, name the third."""
    typed = read_cards(" ".join(words))
    if len(typed) < 2:
        raise NotationError("give two cards or more")
    cards, notation = [DECK[card.place] for card in typed], typed[0].notation
    if len(cards) == 2:
        say(f"The third card is {notation.write(third_card(*cards))}")
    elif found := find_sets(cards):
        headline = f"{len(found)} set{'s' if len(found) > 1 else ''} among {len(cards)} cards"
        say(headline, *("  " + ", ".join(str(typed[position]) for position in members) for members in found))
    elif len(cards) == 3:
        say("Not a set", *(f"  {reason}" for reason in broken_rules(cards, notation)))
    else:
        say(f"No set among {len(cards)} cards")
