"""Decides which frames to read, and when the table has settled. docs/architecture.md has the diagram."""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

import numpy as np

from setsight.config.settings import TableSettings
from setsight.game import find_sets
from setsight.sources.frame import Frame
from setsight.table.board import EMPTY_BOARD, Board
from setsight.table.motion.detector import Motion, MotionDetector
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.observer import Observation, Observer
from setsight.table.thresholds import Settling
from setsight.table.tracking.camera import STILL
from setsight.table.tracking.tracker import Tracker
from setsight.vision.geometry import centres, contains, stack
from setsight.vision.reader import Read
from setsight.vision.reading import Reading, SeenCard

log = logging.getLogger(__name__)


class State(StrEnum):
    SETTLED = "settled"
    DISTURBED = "disturbed"
    """Something moves at the cards. A frame is read only if a card may have been uncovered."""
    WAITING = "waiting"
    """A hand lies still at the cards."""
    CONFIRMING = "confirming"
    """The table is still, but a doubtful read must be repeated."""
    FOLLOWING = "following"
    """The camera is moving, so every frame is read and shown."""


class Watcher:
    """Follows one table through frames of one size. `ids` are for its tracks."""

    def __init__(self, read: Read, settings: TableSettings, first: Frame, ids: Iterator[int]) -> None:
        self._read, self._now, self.state = read, Thumbnail.of(first), State.CONFIRMING
        self._detector, self._tracker = MotionDetector(self._now), Tracker(self._now, settings.area, ids)
        self._observer = Observer(self._tracker, settings)
        left, top, right, bottom = np.multiply(settings.area, first.size * 2)
        self._zone = self._area = self._now.region([((left, top), (right, top), (right, bottom), (left, bottom))])
        self._settled, self._reads = EMPTY_BOARD, list[Observation]()
        self._time = self._calm_at = self._still_since = self._due = first.time
        self._moved_at = self._renewed_at = -math.inf
        self._covered_at, self._is_as_read = math.inf, False

    def see(self, frame: Frame) -> Observation | None:
        """What a read of the frame shows, if it is read."""
        seen = self._step(frame)
        return seen if seen and (seen.sight.settled or not self._may_be_under_a_sleeve(seen.board)) else None

    def _step(self, frame: Frame) -> Observation | None:
        self._now, seconds, self._time = Thumbnail.of(frame), frame.time - self._time, frame.time
        if seconds > Settling.GAP:
            self._tracker.interrupt()
        motion = self._detector.see(self._now, max(0, seconds), self._zone)
        self._is_as_read &= motion <= Motion.LIGHT
        sways = motion is Motion.ALL_OVER or (motion is Motion.AT_THE_CARDS and self._has_just_moved)
        if sways or (motion is Motion.AT_THE_CARDS and self._tracker.is_disturbed(self._now, self._zone)):
            self._still_since, self._reads = frame.time, []
            if sways:
                return self._follow(frame)
            self.state = State.DISTURBED
            return self._look(frame) if self._tracker.has_news(self._zone, frame.time) else None
        if motion is not Motion.NONE:
            has_left = motion is Motion.AT_THE_CARDS and self.state is State.WAITING
            self._due = min(self._due, frame.time + Settling.REFRESH_AFTER_MOTION * (not has_left))
        is_due = self.state not in (State.SETTLED, State.WAITING) or frame.time >= self._due
        seen = self._settle_if_sure(frame) if is_due else None
        self._calm_at = frame.time if self.state is State.SETTLED else self._calm_at
        return seen

    def disturbed(self, board: Board) -> frozenset[int]:
        """The positions of those of its cards that do not show as they did."""
        intact = {track.id for track in self._tracker.tracks if track.intact and not track.hidden}
        return frozenset(at for at, track in enumerate(board.tracks) if track not in intact)

    def correct(self, track: int, seen: SeenCard | None) -> None:
        self._tracker.correct(track, seen)
        self._due = -math.inf

    def interrupt(self) -> None:
        """The picture was lost."""
        self._tracker.interrupt()
        self._observer.interrupted, self.state, self._reads = True, State.CONFIRMING, []

    def finish(self) -> Observation | None:
        """No more frames are coming, so a read that waits for one is settled as it is."""
        return self._settle(self._reads[-1]) if self._reads and not self._tracker.hand else None

    def _look(self, frame: Frame, swaying: bool = False) -> Observation | None:
        """None if the camera has lost the cards for a moment."""
        tracker, now = self._tracker, self._now
        afresh = swaying or frame.time >= self._renewed_at + Settling.REFRESH
        self._renewed_at = frame.time if afresh else self._renewed_at
        known = () if afresh else tracker.known(now)
        is_all_known = known and len(known) == len(tracker.tracks) and not tracker.has_changed(now)
        reading = Reading(*frame.size, known) if is_all_known else self._read(replace(frame.picture, known=known))
        warp = tracker.follow(reading, now)
        if warp is None and swaying and self._has_just_moved:
            return None
        if moved := warp is not None and warp is not STILL:
            self._observer.move(warp)
            self._moved_at, self._detector = frame.time, MotionDetector(now)
        tracker.update(reading, now, swaying and moved, self._is_as_read)
        self._is_as_read = True
        seen = self._observer.observe(frame.size, frame.time, self._calm_at)
        self._covered_at = min(self._covered_at, frame.time) if tracker.covers_a_card else math.inf
        self._zone = self._area & self._observer.zone(now)
        return seen

    def _follow(self, frame: Frame) -> Observation | None:
        if seen := self._look(frame, swaying=True):
            self.state = State.FOLLOWING if self._moved_at == frame.time or self._still_follows else State.DISTURBED
        return seen

    @property
    def _has_just_moved(self) -> bool:
        return self._time < self._moved_at + Settling.SWAY

    @property
    def _still_follows(self) -> bool:
        return self.state is State.FOLLOWING and self._has_just_moved and not self._tracker.covers_a_card

    def _settle_if_sure(self, frame: Frame) -> Observation | None:
        if not (seen := self._look(frame)):
            return None
        board, before = seen.board, self._reads[-1].board if self._reads else self._settled
        self._reads = [*self._reads, seen][-Settling.MOST_READS_IN_A_ROW :]
        # Before anything is known of the table, a hand cannot be told from it, so only a set is believed at once.
        is_clear = not board.doubts and (bool(board.sets) or not self._observer.interrupted)
        is_repeated = board.summary == before.summary and (len(self._reads) > 1 or not self._observer.interrupted)
        self._due = self._wait(board)
        if frame.time >= self._due and (is_clear or is_repeated or len(self._reads) == Settling.MOST_READS_IN_A_ROW):
            return self._settle(seen)
        if not self._still_follows:
            self.state = State.WAITING if frame.time < self._due else State.CONFIRMING
        log.debug("frame %d: %s", frame.number, self.state)
        return seen

    def _wait(self, board: Board) -> float:
        """The time at which it may settle."""
        if self._may_be_under_a_sleeve(board):
            return self._still_since + Settling.PATIENCE
        paused = self._still_since + Settling.PAUSE * self._tracker.hand
        return max(paused, self._covered_at + Settling.PATIENCE) if self._tracker.covers_a_card else paused

    def _settle(self, seen: Observation) -> Observation:
        self._tracker.accept(self._time)
        self.state, self._due = State.SETTLED, self._renewed_at + Settling.REFRESH
        self._reads, self._settled = [], seen.board
        log.debug("settled, with %d cards and %d doubts", len(seen.board.cards), seen.board.doubts)
        return self._observer.settled(seen)

    def _may_be_under_a_sleeve(self, board: Board) -> bool:
        """A sleeve may not show. Three cards in a line suggest one, if they point at a hand or leave a whole deal."""
        gone = [old for old in self._settled.cards if old.card not in {seen.card for seen in board.cards}]
        if len(gone) != 3 or len(board.cards) > len(self._settled.cards) - 3:
            return False
        places = stack([old.corners for old in gone])
        middles = centres(places)
        is_between = contains(places, middles.mean(axis=0)[None], Settling.IN_LINE)[:, 0]
        if (is_between & contains(places, middles, Settling.NEXT_CARD).all(axis=1)).sum() != 1:
            return False
        return (board.complete and not find_sets(gone)) or self._tracker.has_hand_in_line(*middles[~is_between])
