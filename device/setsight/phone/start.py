"""Before a game: decides which app is being played, presses its buttons, and waits for a board."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.clock import Clock
from setsight.errors import PhoneError
from setsight.phone.board import ScreenBoard
from setsight.phone.capture import Capture
from setsight.phone.link import Link, Screen
from setsight.phone.moves import NO_EFFECT
from setsight.phone.profile import AppButton, Profile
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

Point = tuple[float, float]
"""Shares of the screen's width and height."""
# For finding a button, in pixels.
_WORKING_WIDTH = 360
# As shares of the screen. Phones differ little in width, and much in height and in their system bars.
_SIDEWAYS, _UP_OR_DOWN = 0.06, 0.25
# Out of 255.
_SAME_COLOR, _LABEL_CONTRAST = 20, 60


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

    def await_game(self) -> Start:
        presser, stability, unsure_since = _Presser(self._link, self._clock), None, math.inf
        began = self._clock.monotonic()
        while True:
            screen = self._capture.wait(_SILENCE)
            package = self._link.app_in_front(self._clock.monotonic() - _SILENCE)
            self._profile = self._profile or self._profiles.get(package or "")
            if package is None or (self._profile and package != self._profile.package):
                self._status(f"waiting for {self._profile.package if self._profile else 'a game'} to be in front")
                presser, stability, unsure_since = _Presser(self._link, self._clock), None, math.inf
                continue
            profile = self._profile or Profile(package=package)
            stability = stability or StabilityDetector(instant=profile.replaced_in_place_at is not None)
            board = self._capture.read(screen)
            if not stability.is_board(board):
                presser.press_any(screen, profile)
                if presser.busy:
                    self._status(STARTING)
                elif screen.time - began > _SILENCE:
                    known = "" if package in self._profiles else f" ({package} has no profile)"
                    self._status(f"waiting for a board: start a game on the phone{known}")
                unsure_since = math.inf
            if not stability.at_rest(board):
                continue
            if board.sets():
                # A board that follows our own press is the app's; any other could be a picture in a gallery.
                if presser.presses or self._link.app_in_front(screen.time) == package:
                    self._profile = profile
                    return Start(profile, board, stability, full_deck=presser.presses > 0)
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


def find_button(screen: Pixels, button: AppButton) -> Point | None:
    """The middle of the button, if a labelled plate of its colour and width is near its box."""
    height = max(1, round(screen.shape[0] * _WORKING_WIDTH / screen.shape[1]))
    picture = cv2.GaussianBlur(cv2.resize(screen, (_WORKING_WIDTH, height)), (3, 3), 0).astype(np.int16)
    from_plate = np.abs(picture - tuple(bytes.fromhex(button.color[1:])[::-1])) @ np.full(3, 1 / 3, np.float32)
    from_background = np.abs(picture - np.median(picture[::8, ::8], axis=(0, 1))) @ np.full(3, 1 / 3, np.float32)
    plates = ((from_plate < _SAME_COLOR) & (from_plate < from_background)).astype(np.uint8)
    opened = cv2.morphologyEx(plates, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    left, top, right, bottom = button.box
    found = []
    for contour in cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, high = cv2.boundingRect(contour)
        in_line = max(abs(x / _WORKING_WIDTH - left), abs((x + wide) / _WORKING_WIDTH - right)) < _SIDEWAYS
        shaped = 0.5 < high / height / (bottom - top) < 1.6 and cv2.contourArea(contour) > 0.8 * wide * high
        if in_line and shaped and 0.01 < np.mean(from_plate[y : y + high, x : x + wide] > _LABEL_CONTRAST) < 0.45:
            found.append(((y + high / 2) / height, (x + wide / 2) / _WORKING_WIDTH))
    if len(found) != button.first_of or abs(min(found)[0] - (top + bottom) / 2) > _UP_OR_DOWN:
        return None
    return min(found)[::-1]
