"""The cards in play, once the table has settled."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from setsight.arrays import Corners
from setsight.game import STANDARD_RULES, Card
from setsight.table.layout.grid import Place, assign_places
from setsight.vision.reading import Reading, SeenCard, Verdict

__all__ = ["Board", "BoardVerdict", "Place"]

# The box and the winnings may show this many cards on a table with no game.
MOST_LYING_ABOUT = 3


def is_whole_deal(cards: int, full_deal: int) -> bool:
    """More cards come three at a time, so any other count is a deal half done."""
    return cards >= full_deal and (cards - full_deal) % 3 == 0


class BoardVerdict(StrEnum):
    SETS = "sets"
    NO_SET = "no-set"
    UNSURE = "unsure"
    NO_CARDS = "no-cards"
    WAITING = "waiting"


@dataclass(frozen=True)
class Board:
    reading: Reading
    """The main layout alone, with evidence pooled over frames."""
    places: tuple[Place, ...] = ()
    """One for each of `reading.cards`. If they are left out, the players are taken to sit at the bottom."""
    unread_places: tuple[Place, ...] = ()
    """One for each of `reading.unread`."""
    upright: bool = True
    """Whether most cards point a short side at the players."""
    full_deal: int = STANDARD_RULES.full_deal
    tracks: tuple[int, ...] = ()
    """The id of the track of each of `quads`, if the board is of a table that is being watched."""
    outside: int = 0
    """How many sure cards are in view, but outside the play area."""

    def __post_init__(self) -> None:
        count, unread = len(self.cards), len(self.reading.unread)
        if (count and not self.places) or (unread and not self.unread_places):
            sure = np.array([seen.sure for seen in self.cards] + [False] * unread, bool)
            places = assign_places(self.quads, sure, "bottom", ())
            object.__setattr__(self, "places", self.places or places[:count])
            object.__setattr__(self, "unread_places", self.unread_places or places[count:])

    @property
    def cards(self) -> tuple[SeenCard, ...]:
        return self.reading.cards

    @property
    def sets(self) -> tuple[tuple[int, int, int], ...]:
        return self.reading.sets

    @property
    def quads(self) -> tuple[Corners, ...]:
        """The corners of the cards, then of what is unread."""
        return (*(seen.corners for seen in self.cards), *self.reading.unread)

    @property
    def doubts(self) -> int:
        """How many things in play are unsure or unread."""
        return len(self.reading.unread) + sum(not seen.sure for seen in self.cards)

    @property
    def complete(self) -> bool:
        return is_whole_deal(len(self.cards), self.full_deal)

    @cached_property
    def verdict(self) -> BoardVerdict:
        if self.reading.verdict == Verdict.NO_SET and not self.complete:
            return BoardVerdict.WAITING
        return BoardVerdict(self.reading.verdict)

    @cached_property
    def summary(self) -> Counter[tuple[Card | None, int | None, int | None]]:
        """What lies in which row and column. Boards with equal summaries are the same to the players."""
        names = [seen.card if seen.sure else None for seen in self.cards] + [None] * len(self.unread_places)
        places = zip(names, self.places + self.unread_places, strict=True)
        return Counter((name, place.row, place.column) for name, place in places)

    def to_dict(self) -> dict[str, Any]:
        described = self.reading.to_dict()
        for card, track in zip(described["cards"], self.tracks, strict=False):
            card["track"] = track
        cards = with_places(described["cards"], self.places)
        return {**described, "verdict": self.verdict.value, "cards": cards, "outside": self.outside}


def with_places(cards: list[dict[str, Any]], places: tuple[Place, ...]) -> list[dict[str, Any]]:
    return [{"row": place.row, "column": place.column, **card} for place, card in zip(places, cards, strict=True)]


EMPTY_BOARD = Board(Reading(0, 0, ()))
