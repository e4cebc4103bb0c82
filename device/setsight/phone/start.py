"""Before a game: decides which app is being played, presses its buttons, and waits for a board."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from setsight.clock import Clock
from setsight.errors import PhoneError
from setsight.phone.board import ScreenBoard
from setsight.phone.buttons import Point, find_button
from setsight.phone.capture import Capture
from setsight.phone.link import Link, Screen
from setsight.phone.moves import NO_EFFECT
from setsight.phone.profile import Profile
from setsight.phone.stability import StabilityDetector
from setsight.vision.screen.reader import UNKNOWN_APP

UNSURE_SECONDS = 5.0
NO_SET_HERE = "no set here: deal more cards in the app"
STARTING = "starting"
_SILENCE = 1.0
_BUTTON_STILL_SECONDS, _BUTTON_NOT_MOVED = 0.03, 0.003
_PRESS_AGAIN_AFTER = 1.5
_MOST_PRESSES = 5
# Fewer doubtful rectangles than this may be any app's icons.
_SURELY_A_BOARD = 9


@dataclass(frozen=True)
class Start:
    profile: Profile
    board: ScreenBoard
    watch: StabilityDetector
    full_deck: bool
    """Whether the player began the game itself, and so can count the cards."""


class GameStarter:
    def __init__(
        self, link: Link, eyes: Capture, profiles: Mapping[str, Profile], clock: Clock, status: Callable[[str], None]
    ) -> None:
        self._link, self._capture, self._profiles, self._clock, self._status = link, eyes, profiles, clock, status
        self._profile: Profile | None = None
        """Of the first app that has one or shows a board. No other is ever tapped."""

    def await_game(self) -> Start:
        presser, watch, unsure_since = _Presser(self._link, self._clock), None, math.inf
        began = self._clock.monotonic()
        while True:
            screen = self._capture.wait(_SILENCE)
            package = self._link.app_in_front(self._clock.monotonic() - _SILENCE)
            self._profile = self._profile or self._profiles.get(package or "")
            if package is None or (self._profile and package != self._profile.package):
                self._status(f"waiting for {self._profile.package if self._profile else 'a game'} to be in front")
                presser, watch, unsure_since = _Presser(self._link, self._clock), None, math.inf
                continue
            profile = self._profile or Profile(package=package)
            watch = watch or StabilityDetector(instant=profile.replaced_in_place_at is not None)
            board = self._capture.read(screen)
            if not watch.is_board(board):
                presser.press_any(screen, profile)
                if presser.busy:
                    self._status(STARTING)
                elif screen.time - began > _SILENCE:
                    known = "" if package in self._profiles else f" ({package} has no profile)"
                    self._status(f"waiting for a board: start a game on the phone{known}")
                unsure_since = math.inf
            if not watch.at_rest(board):
                continue
            if board.sets():
                # A board that follows our own press is the app's; any other could be a picture in a gallery.
                if presser.presses or self._link.app_in_front(screen.time) == package:
                    self._profile = profile
                    return Start(profile, board, watch, full_deck=presser.presses > 0)
            elif board.sure:
                self._status(NO_SET_HERE)
            elif len(board) >= _SURELY_A_BOARD:
                unsure_since = min(unsure_since, board.time)
                if board.time - unsure_since > UNSURE_SECONDS:
                    raise PhoneError(f"unsure: {UNKNOWN_APP}")


class _Presser:
    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self.presses = 0
        self._pressed_at = -math.inf
        self._seen: tuple[Point, float] | None = None

    @property
    def busy(self) -> bool:
        return self._seen is not None or self._clock.monotonic() < self._pressed_at + _PRESS_AGAIN_AFTER

    def press_any(self, screen: Screen, profile: Profile) -> None:
        if screen.time < self._pressed_at + _PRESS_AGAIN_AFTER:
            return
        buttons = (find_button(screen.pixels, button) for button in (profile.start, profile.restart) if button)
        point = next(filter(None, buttons), None)
        if point is None or self._seen is None or math.dist(point, self._seen[0]) > _BUTTON_NOT_MOVED:
            self._seen = (point, screen.time) if point else None
        elif screen.time - self._seen[1] >= _BUTTON_STILL_SECONDS:
            if self.presses == _MOST_PRESSES:
                raise PhoneError(NO_EFFECT)
            if self._link.app_in_front(screen.time) == profile.package:
                self._link.tap(*point)
                self.presses, self._pressed_at, self._seen = self.presses + 1, self._clock.monotonic(), None
