"""Format 1 of the stored games kept each as one JSON record. This gives the events that lead to the same game."""

import json

from setsight.config.settings import Setup
from setsight.game import Card, is_set
from setsight.game.rules import JUNIOR_RULES, STANDARD_RULES
from setsight.match.log import Claimed, Dated, Dealt, Ended, Event, SetUp, Stuck
from setsight.table.game import Claim


def events_of(stored: bytes) -> list[Event]:
    """Raises ValueError, LookupError or TypeError if the record is damaged."""
    record = json.loads(stored)
    setup = Setup.model_validate(record["setup"])
    ids = {name: player for player, name in enumerate(setup.names, 1)}
    events: list[Event] = [
        SetUp(setup=setup, players=tuple(ids.values()), words=record["words"], launched_with=record["launched_with"]),
        Dated(started=record["started"]),
    ]
    for step in record["steps"]:
        events.append(Dealt(layout=step["layout"]))
        if claim := step["claim"]:
            cards, player = tuple(Card(**card) for card in claim["cards"]), claim["player"] and ids[claim["player"]]
            events.append(Claimed(claim=Claim(len(events), cards, is_set(*cards), claim["seconds"], player)))
        else:
            events.append(Stuck())
    rules, over = JUNIOR_RULES if setup.rules == "junior" else STANDARD_RULES, record["over"]
    deck = None if record["dealt"] is None else len(rules.deck) - len(record["dealt"])
    played_out = over and not record["closed"]
    events.append(Dealt(layout=record["layout"], deck=deck, from_start=record["from_start"], played_out=played_out))
    return [*events, Ended(how="stopped" if over else "left")] if record["closed"] else events
