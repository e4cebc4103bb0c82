"""From frames to settled tables: reads when the motion gate says so, and waits for hands to leave."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from setsight.config.settings import TableSettings
from setsight.game import Card, find_sets
from setsight.game.players import Side
from setsight.sources.frame import Frame
from setsight.table.board import EMPTY_BOARD, MOST_LYING_ABOUT, Board, BoardVerdict
from setsight.table.motion.arms import Arms
from setsight.table.motion.gate import MotionGate
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.rulings import Sight
from setsight.table.thresholds import Settling
from setsight.table.tracking.bare_table import BareTable
from setsight.table.tracking.camera_shift import is_new_view
from setsight.table.tracking.tracker import Tracks
from setsight.table.tracking.visibility import Observation, RestingHand
from setsight.vision.geometry import same_place
from setsight.vision.reader import Read
from setsight.vision.reading import Reading

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settled:
    board: Board
    everything: Reading
    """Every card in view, in play or not."""
    thumbnail: Thumbnail
    sight: Sight
    """What the referee is told."""
    tracks: Tracks
    arms: Mapping[Card, frozenset[Side]] = field(default_factory=dict)
    """For each card that has gone, the sides whose arms were on it."""


@dataclass(frozen=True)
class Disturbed:
    """The layout may no longer lie as the last board says."""

    cards: frozenset[int]
    """The positions in that board's `cards` that something is passing over."""


class Watcher:
    """Follows one table through an unbroken run of frames of one size. Its `tracks` can go on to the next run."""

    def __init__(self, read: Read, settings: TableSettings, first: Frame, tracks: Tracks) -> None:
        self._read, self._settings, self.tracks = read, settings, tracks
        thumbnail = Thumbnail(first.pixels, first.size)
        self._gate = MotionGate(thumbnail, first.time)
        left, top, right, bottom = np.multiply(settings.area, first.size * 2)
        self._area = thumbnail.region([((left, top), (right, top), (right, bottom), (left, bottom))])
        self.in_game = True
        """Whether the referee has a game under way."""
        self.discreet = False
        """Whether even the time that it takes to settle must not tell if there is a set."""
        self.answer_withheld = False
        """Whether "no set" would not be shown anyway, so that it need not be waited for."""
        self.follows_arms, self._arms = False, Arms()
        self._settled: Settled | None = None
        self._pending: Settled | None = None
        self._bare: BareTable | None = None
        self._aim_gate(EMPTY_BOARD, thumbnail)
        self._disturbed = self._read_again = True
        self._reads_in_a_row, self._patient_until, self._calm_at = 0, math.inf, first.time

    @property
    def unconfirmed(self) -> Settled | None:
        """The latest read, if it is held until a second one agrees, or while a dark sleeve may be covering cards."""
        return None if self._gate.motion.touches(self._zone) else self._pending

    @property
    def swaying(self) -> bool:
        """Whether the whole picture has just moved."""
        return self._gate.moves_all_over

    def correct(self, track: int, card: Card | None, label: str | None = None) -> None:
        self.tracks, self._read_again = self.tracks.corrected(track, card, label), True

    def see(self, frame: Frame) -> Settled | Disturbed | None:
        thumbnail = Thumbnail(frame.pixels, frame.size)
        self._gate.see(thumbnail, frame.time)
        if moving := self._gate.motion.touches(self._zone):
            self._disturbed = self._read_again = True
            self._reads_in_a_row, self._patient_until = 0, math.inf
        if self.follows_arms and self._disturbed:
            self._arms.see(thumbnail)
        eager = self._read_again or frame.time >= self._patient_until
        due = self._gate.wants_read(self._zone, self._area, eager)
        settled = self._read_table(frame, thumbnail, moving) if due else None
        if not self._disturbed:
            self._calm_at = frame.time
            return settled
        return Disturbed(frozenset(index for index, card in enumerate(self._cards) if self._gate.change.touches(card)))

    def _read_table(self, frame: Frame, thumbnail: Thumbnail, moving: bool) -> Settled | None:
        """None if the table has not settled."""
        change, stirred = self._gate.change, self._gate.stirred()
        known = (s for s in self.tracks.established if stirred and not stirred.touches(thumbnail.region([s.corners])))
        latest = self._read(replace(frame.picture, known=tuple(known)))
        latest = self._bare.without_cloth(latest, thumbnail) if self._bare else latest
        self.tracks = self.tracks.observed(latest, thumbnail, self._gate.since_read(), handled=self._disturbed)
        now = Observation(self.tracks, thumbnail, self._settings, self.in_game)
        self._gate.mark_read()
        self._reads_in_a_row = self._reads_in_a_row + 1 if self._read_again else 1
        news = self._settled is None or now.board.summary != self._settled.board.summary
        self._disturbed |= news and change.touches(self._zone)
        earlier, self._pending = self._pending, None
        if (self._disturbed or news) and self._waits_for_a_hand(now, frame.time):
            log.debug("frame %d: waiting for a hand to leave", frame.number)
            return None
        if self._needs_another_read(now.board, latest, earlier, news, moving):
            self._pending, self._read_again = self._as_settled(now, frame.time), True
            return None
        if moving:
            self._gate.ignore_lasting_motion()
        self._note_bare_table(now)
        self._settled = settled = self._as_settled(now, frame.time)
        self.tracks, self._disturbed, self._patient_until = settled.tracks, False, math.inf
        self._aim_gate(settled.board, thumbnail)
        self._arms.settle(thumbnail, settled.sight.cards, settled.sight.hidden)
        log.debug("frame %d: settled, with %d sure and %d hidden", frame.number, len(now.visible), len(now.hidden))
        return settled

    def _note_bare_table(self, now: Observation) -> None:
        before = len(self._settled.board.quads) if self._settled else MOST_LYING_ABOUT
        if len(now.board.quads) <= min(before, MOST_LYING_ABOUT):
            self._bare = BareTable(now.thumbnail, tuple(evidence.corners for evidence in self.tracks.shown.values()))
        elif self._bare and now.shift is not None:
            self._bare = self._bare.shifted(now.shift)

    def _needs_another_read(
        self, board: Board, latest: Reading, earlier: Settled | None, news: bool, moving: bool
    ) -> bool:
        """One clear read can show that a set is there. Any other news waits until a second read agrees."""
        clear = not board.reading.unread and {s.card for s in board.cards} <= {s.card for s in latest.cards if s.sure}
        tired = self._reads_in_a_row >= Settling.MOST_READS_IN_A_ROW
        # Even a table that has settled is read again, to pool evidence for what is doubtful, or new and not plain.
        plain = self._may_show_a_set(board) and set(board.cards) <= set(self.tracks.established)
        self._read_again = not tired and (not clear or (news and self._reads_in_a_row == 1 and not plain))
        repeated = earlier is not None and earlier.board.summary == board.summary
        return not repeated and (moving or (news and not tired and not (clear and self._may_show_a_set(board))))

    def _may_show_a_set(self, board: Board) -> bool:
        return bool(board.sets) and not self.discreet

    def _waits_for_a_hand(self, now: Observation, time: float) -> bool:
        if self._settled is None or _is_another_layout(now.board, self._settled.board):
            return False
        hand, patient = now.hand(self._settled.thumbnail), time < self._patient_until
        may_be_no_set = now.board.verdict == BoardVerdict.NO_SET and not self.answer_withheld
        if may_be_no_set and _may_be_under_a_sleeve(now.board, self._settled.board):
            waits = patient or hand is RestingHand.OVER_A_CARD
            self._pending = self._as_settled(now, time) if waits and not hand else None
        else:
            # An arm beside a whole deal cannot make a set wrong, but it may hide the card that would make one.
            harmless = hand is RestingHand.BESIDE and self._may_show_a_set(now.board) and now.board.complete
            waits = patient and bool(hand) and not harmless
        if waits:
            self._disturbed, self._read_again = True, False
            self._patient_until = min(self._patient_until if patient else math.inf, time + Settling.PATIENCE)
        return waits

    def _as_settled(self, now: Observation, time: float) -> Settled:
        board, last = now.board, self._settled
        was_bare = last is not None and len(last.board.quads) <= MOST_LYING_ABOUT
        new_view = last is not None and was_bare and is_new_view(last.board, last.thumbnail, board, now.thumbnail)
        sight = Sight(
            tuple(now.visible.values()),
            time,
            self._calm_at,
            hidden=frozenset(track.card for track in now.hidden if track.card),
            doubts=now.doubts(),
            bumped=(self.in_game and now.shift is not None) or new_view,
            interrupted=last is None,
            corrections=tuple((t.card, seen.card) for t, seen in now.visible.items() if t.card and t.card != seen.card),
        )
        # The last board stands while nothing has changed, so that the displays do not tremble.
        if last and _lies_as(board, last.board):
            board = last.board
        return Settled(board, now.everything, now.thumbnail, sight, now.settled_tracks(), self._arms.sides)

    def _aim_gate(self, board: Board, thumbnail: Thumbnail) -> None:
        last_deal = self.tracks.last_deal
        self._cards = [thumbnail.region([seen.corners]) for seen in board.cards]
        self._zone = self._area & (thumbnail.region(board.quads + last_deal, Settling.ZONE_MARGIN) | (not last_deal))


def _lies_as(board: Board, last: Board) -> bool:
    """A doubtful card that turns into an unread thing, or back, is no change."""
    now, before = (
        {track: (seen.sure and seen.label, seen.doubts) for track, seen in zip(one.tracks, one.cards, strict=False)}
        for one in (board, last)
    )
    same = (board.summary, set(board.tracks), board.outside) == (last.summary, set(last.tracks), last.outside)
    same = same and all(now[track] == before[track] for track in now.keys() & before.keys())
    return same and bool(same_place(last.quads, board.quads, Settling.AS_BEFORE).any(axis=0).all())


def _is_another_layout(board: Board, last: Board) -> bool:
    """Whether it is a new deal, or a new view of the old one."""
    where = {seen.card: seen.corners for seen in board.cards}
    kept = sum(old.card in where and same_place([old.corners], [where[old.card]]).any() for old in last.cards)
    return len(board.cards) >= board.full_deal and 2 * int(kept) < len(last.cards)


def _may_be_under_a_sleeve(board: Board, last: Board) -> bool:
    """Whether "no set" comes of losing cards that are no set. Players take only sets, and a sleeve may not show."""
    left = {seen.card for seen in board.cards}
    gone = [old for old in last.cards if old.sure and old.card not in left]
    if not gone or not left < {old.card for old in last.cards}:
        return False
    places = [seen.corners for seen in gone]
    # Three that lay apart were under no one sleeve, so they are a wrong claim.
    scattered = len(gone) == 3 and same_place(places, places, Settling.NEXT_CARD).sum(axis=0).min() == 1
    return 3 * len(find_sets(gone)) < len(gone) and not scattered
