"""From frames to settled boards: reads when the gate says so, pools the evidence, and waits for hands to leave."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from setsight.config.settings import TableSettings
from setsight.game import find_sets
from setsight.sources.frame import Frame
from setsight.table.board import EMPTY_BOARD, Board, BoardVerdict
from setsight.table.layout.history import History
from setsight.table.layout.in_play import lay_out
from setsight.table.motion.gate import MotionGate
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.tracking.camera_shift import camera_shift
from setsight.table.tracking.occlusion import find_intrusion
from setsight.table.tracking.tracker import Tracker
from setsight.vision.geometry import same_place
from setsight.vision.reader import Read
from setsight.vision.reading import Reading, SeenCard

# In mean card sides around the layout: room for three more cards.
_ZONE_MARGIN = 1.1
_MOST_READS_IN_A_ROW = 5
# After this many seconds, what lies still on the layout is a mug, not a hand.
_PATIENCE = 15
# In card coordinates: takes in a neighbour's centre, and not the one beyond.
_NEXT_CARD = 3.6


@dataclass(frozen=True)
class Settled:
    board: Board
    everything: Reading
    """Every card in view, in play or not."""
    thumbnail: Thumbnail
    time: float
    touched: float
    """When the motion began that has now ended."""


@dataclass(frozen=True)
class Disturbed:
    """The layout may no longer lie as the last board says."""

    cards: frozenset[int]
    """The positions in that board's `cards` that something is passing over."""


class _Hand(Enum):
    SEEN = auto()
    SUSPECTED = auto()


class Watcher:
    """Follows one table through frames of one size."""

    def __init__(self, read: Read, settings: TableSettings, first: Frame, history: History) -> None:
        self._read, self._settings = read, settings
        thumbnail = Thumbnail(first.pixels, first.size)
        self._gate, self._tracker = MotionGate(thumbnail, first.time), Tracker()
        left, top, right, bottom = settings.area
        width, height = first.size
        corners = ((left, top), (right, top), (right, bottom), (left, bottom))
        self._area = thumbnail.region([tuple((x * width, y * height) for x, y in corners)])
        self.history = history
        self._adopt(EMPTY_BOARD, thumbnail)
        self._stirred = self._read_again = True
        self._reads_in_a_row = 0
        self._patient_until = math.inf
        self._unconfirmed: Settled | None = None
        self._held_back: Settled | None = None
        self._calm_at = first.time
        self._landmarks: tuple[SeenCard, ...] = ()

    @property
    def unconfirmed(self) -> Settled | None:
        """What the latest frame showed, if it only waits for a second read, or for a sleeve that nobody has seen."""
        return None if self._gate.motion.touches(self._zone) else self._unconfirmed or self._held_back

    def see(self, frame: Frame) -> Settled | Disturbed | None:
        thumbnail = Thumbnail(frame.pixels, frame.size)
        self._gate.see(thumbnail, frame.time)
        if moving := self._gate.motion.touches(self._zone):
            self._stirred = self._read_again = True
            self._reads_in_a_row, self._patient_until = 0, math.inf
        eager = self._read_again or frame.time >= self._patient_until
        if self._gate.wants_read(self._zone, self._area, eager) and (settled := self._look(frame, thumbnail, moving)):
            self._calm_at = frame.time
            return settled
        if not self._stirred:
            self._calm_at = frame.time
            return None
        return Disturbed(frozenset(index for index, card in enumerate(self._cards) if self._gate.change.touches(card)))

    def _look(self, frame: Frame, thumbnail: Thumbnail, moving: bool) -> Settled | None:
        """Read the frame. None if the table has not settled."""
        change, gate = self._gate.change, self._gate
        latest = self._read(frame.picture)
        pooled = self._tracker.pool(
            latest, lambda corners: not change.touches(thumbnail.region([corners])), self._stirred
        )
        board = lay_out(pooled, self._settings, self.history)
        gate.mark_read()
        self._reads_in_a_row = self._reads_in_a_row + 1 if self._read_again else 1
        news = self._board is EMPTY_BOARD or board.summary != self._board.summary
        self._stirred |= news and change.touches(self._zone)
        earlier, self._unconfirmed, self._held_back = self._unconfirmed, None, None

        patient = frame.time < self._patient_until
        if (self._stirred or news) and (hand := self._resting_hand(board, pooled, thumbnail, patient)):
            if hand is _Hand.SUSPECTED:
                self._held_back = Settled(board, pooled, thumbnail, frame.time, self._calm_at)
            self._stirred, self._read_again = True, False
            self._patient_until = min(self._patient_until if patient else math.inf, frame.time + _PATIENCE)
            return None
        clear = not board.reading.unread and {s.card for s in board.cards} <= {s.card for s in latest.cards if s.sure}
        tired = self._reads_in_a_row >= _MOST_READS_IN_A_ROW
        self._read_again = not tired and (not clear or (news and self._reads_in_a_row == 1))
        # One clear read can show that a set is there. Any other news waits for a second read.
        repeated = earlier is not None and earlier.board.summary == board.summary
        if not repeated and (moving or (news and not tired and not (clear and board.sets))):
            self._unconfirmed, self._read_again = Settled(board, pooled, thumbnail, frame.time, self._calm_at), True
            return None
        if moving:
            gate.ignore_lasting_motion()
        lies_as_before = not news and same_place(self._board.quads, board.quads, 0.15).any(axis=0).all()
        self.history = self.history.after(board, pooled)
        self._adopt(self._board if lies_as_before else board, thumbnail)
        self._stirred, self._patient_until, self._landmarks = False, math.inf, board.cards
        return Settled(self._board, pooled, thumbnail, frame.time, self._calm_at)

    def _resting_hand(self, board: Board, everything: Reading, thumbnail: Thumbnail, patient: bool) -> _Hand | None:
        before, seen = self._board.cards, [seen.corners for seen in everything.cards]
        where = {seen.card: seen.corners for seen in board.cards}
        kept = [old.card in where and same_place([old.corners], [where[old.card]]).any() for old in before]
        if len(board.cards) >= board.full_deal and 2 * sum(kept) < len(before):
            return None  # A new deal, or a new view of the old one.
        filled = np.any(same_place([old.corners for old in before], seen), axis=1)
        stayed = [old.corners for old, there in zip(before, filled, strict=True) if there]
        vanished = [old.corners for old, there in zip(before, filled, strict=True) if not there]
        bumped = camera_shift(self._landmarks, board.cards) is not None
        intrusion = None if bumped else find_intrusion(thumbnail, self._settled_thumbnail, stayed, vanished, seen)
        gone = [old for old in before if old.sure and old.card not in where]
        if (
            board.verdict == BoardVerdict.NO_SET
            and where.keys() < {old.card for old in before}
            and _may_be_hidden(gone)
        ):
            # Players take only sets, so these cards may well be there still, under a sleeve as dark as the table.
            if intrusion is None:
                return _Hand.SUSPECTED if patient else None
            return _Hand.SEEN if patient or intrusion.covers_a_card else None
        if intrusion is None or not patient:
            return None
        # An arm beside a whole deal cannot make a set wrong, but it may hide the card that would make one.
        harmless = not intrusion.covers_a_card and board.verdict == BoardVerdict.SETS and board.complete
        return None if harmless else _Hand.SEEN

    def _adopt(self, board: Board, thumbnail: Thumbnail) -> None:
        self._board, self._settled_thumbnail = board, thumbnail
        last_deal = self.history.last_deal
        self._cards = [thumbnail.region([seen.corners]) for seen in board.cards]
        self._zone = self._area & (thumbnail.region(board.quads + last_deal, _ZONE_MARGIN) | (not last_deal))


def _may_be_hidden(gone: list[SeenCard]) -> bool:
    """Whether they are no set. Three that lay apart were under no one sleeve, so they are a wrong claim."""
    places = [seen.corners for seen in gone]
    scattered = len(gone) == 3 and same_place(places, places, _NEXT_CARD).sum(axis=0).min() == 1
    return bool(gone) and 3 * len(find_sets(gone)) < len(gone) and not scattered
