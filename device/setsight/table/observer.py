"""From the tracks to what the displays and the referee are told: which cards are in play, and where."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from setsight.arrays import Array, Corners
from setsight.config.settings import TableSettings
from setsight.game import Card
from setsight.game.players import Side
from setsight.table.aim import WHOLE_PICTURE
from setsight.table.board import MOST_LYING_ABOUT, Board, Place
from setsight.table.layout.in_play import LayoutPrior, lay_out
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.rulings import Sight
from setsight.table.thresholds import Tracking
from setsight.table.tracking.camera import warped
from setsight.table.tracking.track import Track
from setsight.table.tracking.tracker import Tracker
from setsight.vision.geometry import same_place
from setsight.vision.reading import Doubt, Reading, SeenCard


@dataclass(frozen=True)
class Observation:
    board: Board
    """A hidden card is on it, as an unsure one."""
    sight: Sight
    arms: Mapping[Card, frozenset[Side]] = field(default_factory=dict)
    """For each card that has gone, the sides whose arms were on it."""
    places: Mapping[Card, Place | None] = field(default_factory=dict)
    """Where each of those last lay."""
    in_view: tuple[Corners, ...] = ()
    """Every card in the picture, in play or not."""


class Observer:
    def __init__(self, tracker: Tracker, settings: TableSettings) -> None:
        self._tracker, self._settings = tracker, settings.model_copy(update={"area": WHOLE_PICTURE})
        self._last_deal: tuple[Corners, ...] = ()
        self._lay_out = lru_cache(1)(lay_out)
        self._played: frozenset[Card] | None = None
        self._unsure: dict[Track, SeenCard | None] = {}
        self._bumped, self.interrupted = False, True

    def zone(self, now: Thumbnail) -> Array:
        """A mask of where motion matters. Before a deal, that is everywhere."""
        return now.region(self._places(), Tracking.ZONE_MARGIN) | (not self._last_deal)

    def move(self, warp: Array) -> None:
        """Moves with the camera. A deal that is half done is not taken for bumped."""
        self._bumped |= bool(self._last_deal) or len(self._in_play()) <= MOST_LYING_ABOUT
        self._last_deal = tuple(warped(corners, warp) for corners in self._last_deal)

    def observe(self, size: tuple[int, int], time: float, touched: float) -> Observation:
        """After a read. Its sight is not yet a settled one."""
        tracker, before = self._tracker, self._in_play()
        inside = {track.corners: track for track in tracker.tracks if track.in_area and not track.new_for}
        unread = {corners: track.read.doubts for corners, track in inside.items() if not track.seen}
        cards = tuple(filter(None, (track.seen for track in inside.values())))
        reading = Reading(*size, cards, tuple(unread), unread_doubts=tuple(unread.values()))
        prior = LayoutPrior(self._places() if self._last_deal else (), self._played)
        board = self._lay_out(reading, self._settings, prior)
        laid = [inside[corners] for corners in board.quads]
        for track in tracker.tracks:
            track.in_play = track in laid
        for track, place in zip(laid, board.places + board.unread_places, strict=True):
            track.place = place
        self._bumped |= tracker.new_view
        is_whole = board.complete and not (tracker.hand and self._last_deal)
        if is_whole or not laid or (tracker.new_view and len(board.cards) > MOST_LYING_ABOUT):
            self._last_deal = tuple(seen.corners for seen in board.cards)
        # With a new layout, only what is in view has been played.
        goes_on = self._played is not None and not set(laid).isdisjoint(before)
        names = frozenset(filter(None, (track.card for track in (laid if goes_on else tracker.tracks))))
        self._played = names.union(self._played or ()) if goes_on else names

        lying = tuple({seen.card: seen for seen in board.cards if seen.sure}.values())
        outside = sum(bool(track.card) and not track.in_area for track in tracker.tracks)
        left = (track for track in self._unsure if track.sides and not track.card and track not in tracker.tracks)
        sight = Sight(lying, time, touched, bumped=self._bumped, interrupted=self.interrupted, settled=False)
        return Observation(
            replace(_with_doubts(board, laid), tracks=tuple(track.id for track in laid), outside=outside),
            replace(sight, unsure_gone=tuple(map(self._unsure.get, left))),
            {card: track.sides or frozenset() for card, track in tracker.gone.items()},
            {card: track.place for card, track in tracker.gone.items()},
            tuple(track.corners for track in tracker.tracks if track.seen and not track.hidden),
        )

    def settled(self, seen: Observation) -> Observation:
        """The latest observation, once it is taken to be how the table lies."""
        visible = tuple(card for card in seen.board.cards if card.sure)
        hidden = seen.sight.names.difference(card.card for card in visible)
        names = ((track.settled_as, track.card) for track in self._in_play())
        renamed = tuple((old, new) for old, new in names if old and new and old != new)
        for track in self._in_play():
            is_told = track.card in hidden or (track.seen in visible)
            track.settled_as = track.card if is_told else None
        self._unsure = {track: track.seen for track in self._in_play() if not track.card}
        self._bumped = self.interrupted = False
        doubts = seen.board.doubts - len(hidden)
        sight = replace(seen.sight, cards=visible, hidden=hidden, doubts=doubts, corrections=renamed, settled=True)
        guesses = frozenset(card.card for card in self._unsure.values() if card)
        return replace(seen, sight=replace(sight, guesses=guesses))

    def _in_play(self) -> list[Track]:
        return [track for track in self._tracker.tracks if track.in_play]

    def _places(self) -> tuple[Corners, ...]:
        """Those of the last whole deal, and of cards that have settled beside them."""
        now = [track.corners for track in self._in_play() if track.settled_as]
        known = np.count_nonzero(same_place(self._last_deal, now), axis=0)
        return (*self._last_deal, *(corners for corners, is_known in zip(now, known, strict=True) if not is_known))


def _with_doubts(board: Board, tracks: list[Track]) -> Board:
    """Hidden cards become unsure, and so does a card that shows in two places, unless a person has named it."""
    copies = Counter[Card | None](track.card for track in tracks if track.card and not track.hidden)
    cards = []
    for seen, track in zip(board.cards, tracks, strict=False):
        doubts = track.hidden or (Doubt.DUPLICATE,) * (copies[track.card] > 1 and not track.correction)
        cards.append(replace(seen, confidence=Tracking.CONTESTED, doubts=doubts) if doubts else seen)
    return replace(board, reading=replace(board.reading, cards=tuple(cards)))
