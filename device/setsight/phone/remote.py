"""Looks at one app and touches it, during one game. Nothing is touched while another app is in front."""

import logging
import math
from collections.abc import Callable, Iterator

from setsight.clock import Clock
from setsight.phone.board import ScreenBoard
from setsight.phone.capture import Capture
from setsight.phone.link import Link, Point, Screen
from setsight.phone.report import Stopwatch, Task
from setsight.phone.start import Start
from setsight.phone.stops import GIVE_UP_AFTER, Stop, StoppedError
from setsight.phone.timing import TapTiming

log = logging.getLogger(__name__)

# In seconds.
_SILENCE, _FOCUS_KEEPS = 0.35, 1.0
# Out of 255. A dialog dims what lies behind it by more.
_DIMMED = 24


class AppLeftError(Exception):
    """Another app was in front for a while, so the last taps and pictures may have been its own."""


class Remote:
    def __init__(
        self, start: Start, link: Link, capture: Capture, timing: TapTiming, clock: Clock, status: Callable[[str], None]
    ) -> None:
        self._link, self._capture, self._clock, self._status = link, capture, clock, status
        self._first, self._stability = start.board, start.stability
        self.profile, self.timing = start.profile, timing
        self.stopwatch = Stopwatch(clock.monotonic())
        self.board = start.board
        """The latest picture."""
        self.at_rest = True
        self.covered = False
        """Whether the latest picture has no board, or one that a dialog has dimmed."""
        self.last_touch: Point = (math.inf, math.inf)
        self.recovering = False
        self.repairs = 0
        self._screen_strayed = False

    @property
    def instant(self) -> bool:
        return self._stability.instant

    def now(self) -> float:
        return self._clock.monotonic()

    def look(self) -> ScreenBoard:
        screen = self._capture.wait(_SILENCE)
        self._charge(Task.WAITING)
        self._read(screen, Task.READING)
        self.check_front(self.now() - _FOCUS_KEEPS)
        return self.board

    def look_before_tapping(self) -> bool:
        """Reads a picture, if one comes in time to hold up no tap."""
        screen = self._capture.poll(self.timing.last_tap + self.timing.gap)
        if screen:
            self._read(screen, Task.TAPPING)
        return screen is not None

    def watch(self, seconds: float) -> Iterator[ScreenBoard]:
        """The pictures that follow the last touch, up to the first that comes `seconds` after it."""
        while True:
            if self.look().time >= self.timing.last_tap:
                yield self.board
            if self.board.time >= self.timing.last_tap + seconds:
                return

    def tap(self, point: Point, what: object) -> None:
        self._clock.sleep(max(0.0, self.timing.last_tap + self.timing.gap - self.now()))
        # Asking afresh is slow, and is kept for when the screen has not behaved as the game should.
        doubtful = self.recovering or self._screen_strayed
        self.check_front(self.board.time if doubtful else self.now() - _FOCUS_KEEPS)
        self._link.tap(*point)
        log.debug("tapped the %s", what)
        self.timing.last_tap, self.last_touch, self._screen_strayed = self.now(), point, False
        self.repairs += self.recovering
        self.stopwatch.tapped(self.timing.last_tap)

    def swipe(self, start: Point, end: Point) -> bool:
        self.check_front(self.board.time)
        swiped = self._link.swipe(start, end)
        log.debug("swiped from %.2f to %.2f of the height", start[1], end[1])
        self.timing.last_tap = self.now()
        self._charge(Task.TAPPING)
        return swiped

    def check_front(self, since: float) -> None:
        """If another app is in front, waits for this one to return, and raises AppLeftError."""
        package, left_at = self.profile.package, self.now()
        if self._link.app_in_front(since) == package:
            return
        self._status(f"waiting for {package} to be in front again")
        while self._link.app_in_front(self._capture.wait(_SILENCE).time) != package:
            if self.now() - left_at > GIVE_UP_AFTER:
                raise StoppedError(Stop.OTHER_APP, package)
        self.at_rest, self.covered, self._screen_strayed = False, False, True
        self.stopwatch.charge(Task.RECOVERING, self.now())
        raise AppLeftError

    def _read(self, screen: Screen, task: Task) -> None:
        last, self.board = self.board, self._capture.read(screen)
        lit = [any(place.has_paper_of(other, _DIMMED) for other in self._first.places) for place in self.board.places]
        self.covered = not self._stability.is_board(self.board) or 2 * sum(lit) < len(lit)
        self.at_rest = self._stability.at_rest(self.board) and not self.covered
        self._screen_strayed |= self.covered or len(self.board.cards - last.cards) > len(self.board) / 2
        self._charge(task)

    def _charge(self, task: Task) -> None:
        self.stopwatch.charge(Task.RECOVERING if self.recovering else task, self.now())
