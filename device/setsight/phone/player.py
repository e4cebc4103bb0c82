"""Plays game after game on one phone."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from setsight.clock import Clock
from setsight.errors import PhoneError
from setsight.phone.board import ScreenBoard
from setsight.phone.capture import Capture, ReadScreen
from setsight.phone.game import Game
from setsight.phone.link import Link
from setsight.phone.privacy import GameFilter
from setsight.phone.profile import Profile
from setsight.phone.report import GameReport
from setsight.phone.start import GameStarter
from setsight.phone.timing import TapTiming


class Player:
    def __init__(
        self,
        link: Link,
        read: ReadScreen,
        profiles: Mapping[str, Profile],
        status: Callable[[str], None] = lambda text: None,
        clock: Clock = time,
    ) -> None:
        """`status` is told often what the player is doing, and must return at once."""
        self._link, self._profiles, self._status, self._clock = link, profiles, status, clock
        self._capture = Capture(link, read, clock)
        self._starter = GameStarter(link, self._capture, profiles, clock, status)
        self._timing: TapTiming | None = None
        self._game: Game | None = None
        self._already_dealt = False

    @property
    def unfinished(self) -> GameReport | None:
        """The game that a fault or a signal broke off, if any."""
        return self._game.report if self._game else None

    def last_board(self) -> ScreenBoard | None:
        """The last screen that was read, unless it may be another app's."""
        board, game = self._capture.last, GameFilter(self._link, self._profiles, self._starter.package)
        with suppress(PhoneError):  # A phone that is lost can vouch for no screen.
            if board and board.screen and game.admits(board.screen):
                return board
        return None

    def play_game(self) -> GameReport:
        """Waits for a game, or starts one. Raises PhoneError if it cannot be played to its end."""
        start = self._starter.await_game(self._already_dealt)
        self._timing = self._timing or TapTiming(start.profile.tap_gap_ms / 1000)
        self._game = game = Game(start, self._link, self._capture, self._timing, self._clock, self._status)
        game.play()
        self._game, self._already_dealt = None, game.next_game_dealt
        return game.report
