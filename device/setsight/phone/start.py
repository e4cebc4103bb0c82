"""Before a game: decides which app is being played, presses its buttons, and waits for a board."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from setsight.clock import Clock
from setsight.phone.board import ScreenBoard
from setsight.phone.buttons import find_button
from setsight.phone.capture import Capture
from setsight.phone.link import Link, Point, Screen
from setsight.phone.profile import Profile
from setsight.phone.stability import StabilityDetector
from setsight.phone.stops import GIVE_UP_AFTER, Stop, StoppedError
from setsight.phone.timing import PRESS_AGAIN_AFTER

UNSURE_SECONDS = 5.0
STARTING = "starting"
_SILENCE = 1.0
_BUTTON_STILL_SECONDS, _BUTTON_NOT_MOVED = 0.03, 0.003
_MOST_PRESSES = 5
# Fewer cards than this, with no set among them, may be any app's icons.
_SURELY_A_BOARD = 6


@dataclass(frozen=True)
class Start:
    profile: Profile
    board: ScreenBoard
    stability: StabilityDetector
    full_deck: bool
    """Whether the player began the game itself, and so can count the cards."""


class GameStarter:
    def __init__(
        self, link: Link, capture: Capture, profiles: Mapping[str, Profile], clock: Clock, status: Callable[[str], None]
    ) -> None:
        self._link, self._capture, self._profiles, self._clock, self._status = link, capture, profiles, clock, status
        self._profile: Profile | None = None
        """Of the first app that has one or shows a board. No other is ever tapped."""

    @property
    def package(self) -> str | None:
        return self._profile.package if self._profile else None

    def await_game(self, already_dealt: bool = False) -> Start:
        presser, stability, began = _Presser(self._link, self._clock), None, self._clock.monotonic()
        # The last game's board may stay on the screen, behind its end dialog.
        leftovers = self._capture.last.cards if self._capture.last and not already_dealt else frozenset()
        obstacle, since = StoppedError(Stop.NO_BOARD), began
        while self._clock.monotonic() - began < GIVE_UP_AFTER:
            screen = self._capture.wait(_SILENCE)
            package = self._link.app_in_front(self._clock.monotonic() - _SILENCE)
            self._profile = self._profile or self._profiles.get(package or "")
            if package is None or (self._profile and package != self._profile.package):
                awaited = self._profile.package if self._profile else "a game"
                self._status(f"waiting for {awaited} to be in front")
                presser, stability = _Presser(self._link, self._clock), None
                obstacle = StoppedError(Stop.OTHER_APP if self._profile else Stop.NO_APP, awaited)
                continue
            profile = self._profile or Profile(package=package)
            stability = stability or StabilityDetector(instant=profile.quick)
            board = self._capture.read(screen)
            new = stability.is_board(board) and 2 * len(board.cards & leftovers) <= len(board)
            at_rest = stability.at_rest(board) and new
            # A board that follows our own press is the app's; any other could be a picture in a gallery.
            if at_rest and _is_playable(board) and (presser.presses or self._link.app_in_front(screen.time) == package):
                self._profile = profile
                return Start(profile, board, stability, full_deck=presser.presses > 0)
            stop = Stop.NO_BOARD if not new or len(board) < _SURELY_A_BOARD else Stop.UNSURE if at_rest else Stop.MOVING
            if stop is not obstacle.stop:
                obstacle, since = StoppedError(stop), screen.time
            elif stop is Stop.UNSURE and screen.time - since > UNSURE_SECONDS:
                break
            if not new:
                presser.press_any(screen, profile)
            if presser.busy:
                self._status(STARTING)
            elif screen.time - began > _SILENCE:
                known = "" if package in self._profiles else f" ({package} has no profile)"
                self._status(f"waiting for a board: start a game on the phone{known}")
        raise obstacle


def _is_playable(board: ScreenBoard) -> bool:
    """A board with no set may get one by a deal, or by scrolling."""
    sure = sum(place.sure for place in board.places)
    return bool(board.sets()) or sure >= max(_SURELY_A_BOARD, 0.75 * len(board))


class _Presser:
    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self.presses = 0
        self._pressed_at = -math.inf
        self._seen: tuple[Point, float] | None = None

    @property
    def busy(self) -> bool:
        return self._seen is not None or self._clock.monotonic() < self._pressed_at + PRESS_AGAIN_AFTER

    def press_any(self, screen: Screen, profile: Profile) -> None:
        if screen.time < self._pressed_at + PRESS_AGAIN_AFTER:
            return
        buttons = (find_button(screen.pixels, button) for button in (profile.start, profile.restart) if button)
        point = next(filter(None, buttons), None)
        if point is None or self._seen is None or math.dist(point, self._seen[0]) > _BUTTON_NOT_MOVED:
            self._seen = (point, screen.time) if point else None
        elif screen.time - self._seen[1] >= _BUTTON_STILL_SECONDS:
            if self.presses == _MOST_PRESSES:
                raise StoppedError(Stop.NO_EFFECT)
            if self._link.app_in_front(screen.time) == profile.package:
                self._link.tap(*point)
                self.presses, self._pressed_at, self._seen = self.presses + 1, self._clock.monotonic(), None
