"""Plays one game, from its first board to its end screen."""

import logging
from collections.abc import Callable

from setsight.clock import Clock
from setsight.errors import PhoneError
from setsight.phone.board import ScreenBoard, ScreenCard
from setsight.phone.capture import Capture
from setsight.phone.link import Link, Screen
from setsight.phone.moves import Moves
from setsight.phone.report import GameReport, Stopwatch, Task
from setsight.phone.start import NO_SET_HERE, UNSURE_SECONDS, Start, find_button
from setsight.phone.timing import TapTiming
from setsight.vision.screen.reader import UNKNOWN_APP
from setsight.vision.wording import counted

log = logging.getLogger(__name__)

_FULL_DEAL = 12
# All in seconds.
_SILENCE = 0.35
_FOCUS_KEEPS = 1.0
_ENDED_AFTER = 1.0
_GIVE_UP_AFTER = 30.0


class Game:
    def __init__(
        self, start: Start, link: Link, capture: Capture, timing: TapTiming, clock: Clock, status: Callable[[str], None]
    ) -> None:
        self._link, self._capture, self._timing, self._clock, self._status = link, capture, timing, clock, status
        self._profile, self._stability = start.profile, start.stability
        self._moves = Moves(timing, start.profile.replaced_in_place_at if start.full_deck else None)
        self._moves.see(start.board)
        self._stopwatch = Stopwatch(clock.monotonic())
        self._board = start.board
        """The latest at rest."""
        self._changed_at = self._last_in_view = start.board.time
        self._interrupted = False
        self._finished = False

    @property
    def report(self) -> GameReport:
        spent = self._stopwatch.until_last_tap
        return GameReport(self._finished, self._moves.sets, sum(spent.values()), spent, self._moves.repairs)

    def play(self) -> None:
        while not self._finished:
            place = self._moves.next_tap(may_run_ahead=self._stability.instant)
            due = self._timing.last_tap + self._timing.gap
            if place is None:
                screen = self._capture.wait(_SILENCE)
                self._charge(Task.WAITING)
                self._read(screen)
                self._check_front(self._clock.monotonic() - _FOCUS_KEEPS)
            elif screen_now := self._capture.poll(due):
                self._read(screen_now, between_taps=True)
            else:
                self._clock.sleep(max(0.0, due - self._clock.monotonic()))
                self._tap(place)

    def _tap(self, place: ScreenCard) -> None:
        # Asking afresh is slow, and is kept for when the screen has not behaved as the game should.
        doubtful = self._moves.repairing or self._interrupted
        if self._check_front(self._board.time if doubtful else self._clock.monotonic() - _FOCUS_KEEPS):
            self._link.tap(place.x, place.y)
            log.debug("tapped the %s", place.card)
            self._timing.last_tap, self._interrupted = self._clock.monotonic(), False
            self._moves.tapped(place, self._timing.last_tap)
            self._stopwatch.tapped(self._timing.last_tap)

    def _check_front(self, since: float) -> bool:
        """If another app is in front, waits for this one to return, and forgets what was seen meanwhile."""
        package, left_at = self._profile.package, self._clock.monotonic()
        if self._finished or self._link.app_in_front(since) == package:
            return True
        self._status(f"waiting for {package} to be in front again")
        while self._link.app_in_front(self._capture.wait(_SILENCE).time) != package:
            if self._clock.monotonic() - left_at > _GIVE_UP_AFTER:
                raise PhoneError(f"{package} is no longer in front: open it, and run this again")
        self._moves.interrupt()
        self._interrupted = True
        self._changed_at = self._last_in_view = self._clock.monotonic()
        self._charge(Task.RECOVERING)
        return False

    def _read(self, screen: Screen, between_taps: bool = False) -> None:
        board = self._capture.read(screen)
        in_view = self._stability.is_board(board)
        if self._stability.at_rest(board):
            self._see(board)
        else:
            self._moves.lose_sight(in_view)
            self._interrupted |= not in_view
        self._charge(Task.TAPPING if between_taps else Task.READING)
        if in_view:
            self._last_in_view = screen.time
        elif self._has_ended(screen):
            self._moves.finish()
            self._finished = True
        if screen.time - max(self._changed_at, self._timing.last_tap) > _GIVE_UP_AFTER and not self._finished:
            raise PhoneError(self._why_stuck(in_view))

    def _see(self, board: ScreenBoard) -> None:
        if board.cards != self._board.cards:
            self._changed_at = board.time
            self._interrupted |= len(board.cards - self._board.cards) > len(board) / 2
        self._board = board
        self._moves.see(board)
        lasted = board.time - self._changed_at
        if board.sets() or lasted < _ENDED_AFTER:
            self._status(f"{counted(self._moves.sets, 'set')}, {counted(len(board), 'card')} on the board")
        elif not board.sure:
            if lasted > UNSURE_SECONDS:
                raise PhoneError(f"unsure: {UNKNOWN_APP}")
        elif self._moves.deck_spent:
            self._finished = True
        else:
            self._status(NO_SET_HERE)

    def _has_ended(self, screen: Screen) -> bool:
        """Whether what hides the board is the end screen, and not a dialog or another app."""
        restart = self._profile.restart
        no_more_cards = self._moves.deck_spent or len(self._board) < _FULL_DEAL
        no_set_left = not self._board.sets(without=self._moves.tried)
        ended = no_more_cards and no_set_left and screen.time - self._last_in_view >= _ENDED_AFTER
        ended = ended or (restart is not None and find_button(screen.pixels, restart) is not None)
        return ended and self._link.app_in_front(screen.time) == self._profile.package

    def _why_stuck(self, in_view: bool) -> str:
        if not in_view:
            return "the board has gone before the deck was spent: bring it back, and run this again"
        if self._stability.last is not None and not self._stability.last.sets():
            return f"{NO_SET_HERE}, and run this again"
        return "the cards never lie still: switch the app's animations off"

    def _charge(self, task: Task) -> None:
        self._stopwatch.charge(Task.RECOVERING if self._moves.repairing else task, self._clock.monotonic())
