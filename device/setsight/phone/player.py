"""Plays game after game on one phone."""

import time
from collections.abc import Callable, Mapping

from setsight.clock import Clock
from setsight.phone.eyes import Eyes, Read
from setsight.phone.game import Game
from setsight.phone.link import Link
from setsight.phone.lobby import Lobby
from setsight.phone.pace import Pace
from setsight.phone.profile import Profile
from setsight.phone.report import GameReport


class Player:
    def __init__(
        self,
        link: Link,
        read: Read,
        profiles: Mapping[str, Profile],
        status: Callable[[str], None] = lambda text: None,
        clock: Clock = time,
    ) -> None:
        """`status` is told often what the player is doing, and must return at once."""
        self._link, self._status, self._clock = link, status, clock
        self._eyes = Eyes(link, read, clock)
        self._lobby = Lobby(link, self._eyes, profiles, clock, status)
        self._pace: Pace | None = None
        self._game: Game | None = None

    @property
    def unfinished(self) -> GameReport | None:
        """The game that a fault or a signal broke off, if any."""
        return self._game.report if self._game else None

    def play_game(self) -> GameReport:
        """Waits for a game, or starts one. Raises PhoneError if it cannot be played to its end."""
        start = self._lobby.await_game()
        self._pace = self._pace or Pace(start.profile.tap_gap_ms / 1000)
        self._game = game = Game(start, self._link, self._eyes, self._pace, self._clock, self._status)
        game.play()
        self._game = None
        return game.report
