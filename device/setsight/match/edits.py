"""What people may change in a game, as the events that record it. All of this is pure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict

from setsight.config.settings import Setup
from setsight.errors import EditError
from setsight.game.players import OPPONENT
from setsight.match.log import Changed, Claimed, Ended, Event, Log, Redone, Undone
from setsight.table.game import Claim, Game


class Edit(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    action: Literal["credit", "accept", "refuse", "remove", "add", "stop", "undo", "redo"]
    id: int | None = None
    """A claim's id. An undo or a redo names its event, so that two people who both ask for it change one thing."""
    player: int | None = None

    def event_for(self, log: Log) -> Event:
        """Raises EditError if the game has moved on from what the person saw."""
        undo, redo = log.undo_and_redo
        claim = next((claim for claim in log.game.claims if claim.id == self.id), None)
        if self.player not in (None, *log.game.players):
            raise EditError("That player is no longer in the game.")
        match self.action:
            case "credit" if claim:  # To name someone answers a question with "yes".
                return Changed(id=claim.id, claim=replace(claim, player=self.player, valid=claim.valid is not False))
            case "accept" | "refuse" if claim:
                return Changed(id=claim.id, claim=replace(claim, valid=self.action == "accept"))
            case "remove" if claim:
                return Changed(id=claim.id, claim=None)
            case "add":
                return Claimed(claim=Claim(len(log.events), (), True, player=self.player), before=self.id)
            case "stop" if log.game.ended != "stopped":
                return Ended(how="stopped")
            case "undo" if undo is not None and self.id == undo:
                return Undone(position=undo)
            case "redo" if redo is not None and self.id == redo:
                return Redone(position=redo)
        raise EditError("The game has changed meanwhile, so nothing was done.")


def player_ids(game: Game, setup: Setup, renamed: Mapping[str, int | None]) -> tuple[int, ...]:
    """A name that the game knows is that player's. A new one is a new player's, unless it is in `renamed`."""
    known = {name.casefold(): player for player, name in game.names.items()}
    ids = {name: known[name.casefold()] for name in setup.names if name.casefold() in known}
    for name in [name for name in setup.names if name not in ids]:
        before = renamed.get(name) or 0
        is_free = before in game.names and before not in (*ids.values(), known.get(OPPONENT))
        ids[name] = before if is_free else max([0, *game.names, *ids.values()]) + 1
    return tuple(ids[name] for name in setup.names)
