"""Who plays, and where they sit."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, get_args

Side = Literal["bottom", "top", "left", "right"]
"""Of the camera's picture."""
SIDES: tuple[Side, ...] = get_args(Side)
MOST_PLAYERS, LONGEST_NAME = 6, 24
OPPONENT = "setsight"
LONE_PLAYER = "You"
"""Who plays the opponent when no name is given."""


@dataclass(frozen=True)
class Player:
    name: str
    seat: Side | None = None
    __pydantic_config__: ClassVar = {"extra": "forbid", "strict": False}  # So it can be read from a dict.

    def __post_init__(self) -> None:
        name = " ".join(unicodedata.normalize("NFC", self.name).split())
        if len(name) > LONGEST_NAME or all(unicodedata.category(char)[0] in "CZ" for char in name):
            raise ValueError(f"a name needs 1 to {LONGEST_NAME} characters")
        if any(
            unicodedata.category(char) in ("Cc", "Cs") or unicodedata.bidirectional(char) in ("LRO", "RLO")
            for char in name
        ):
            raise ValueError("a name cannot hold a control character, or bytes that are not text")
        if name.casefold() == OPPONENT:
            raise ValueError(f"{OPPONENT} is the opponent's name")
        object.__setattr__(self, "name", name)

    @classmethod
    def parse(cls, text: str) -> Self:
        """From NAME or NAME@SIDE."""
        name, at, seat = text.rpartition("@")
        seats: dict[str, Side | None] = {"": None} | {side: side for side in SIDES}
        if not at:
            return cls(text)
        if seat.strip().lower() not in seats:
            raise ValueError("a seat is left, right, top or bottom; for a name with @ and no seat, add @ at its end")
        return cls(name, seats[seat.strip().lower()])


def check_players(players: Sequence[Player]) -> None:
    if len(players) > MOST_PLAYERS:
        raise ValueError(f"at most {MOST_PLAYERS} can play")
    names = [player.name.casefold() for player in players]
    for player, name in zip(players, names, strict=True):
        if names.count(name) > 1:
            raise ValueError(f"two players are called {player.name}")
