"""The appliance's loop: a source's frames through a Watcher and the Referee into a Session."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from setsight.config.settings import TableSettings
from setsight.errors import PictureError
from setsight.game.rules import Rules
from setsight.sources.frame import Frame, Outage, Skipped, Source
from setsight.table.board import Board, Place, with_places
from setsight.table.referee.phases import Phase, Referee
from setsight.table.rulings import Ruling, Tally
from setsight.table.session import Session
from setsight.table.state import TableState
from setsight.table.thresholds import Judging
from setsight.table.tracking.tracker import Tracks
from setsight.table.watcher import Disturbed, Settled, Watcher
from setsight.vision.reader import Read

log = logging.getLogger(__name__)

_NOWHERE = Place(None, None, 0, 0)
"""For a taken card that never had a place in the layout."""


@dataclass(frozen=True)
class NewBoard:
    frame: int
    board: Board
    tally: Tally = field(default_factory=Tally)

    def to_dict(self) -> dict[str, Any]:
        return {"event": "board", "frame": self.frame, **self.board.to_dict(), "game": self.tally.to_dict()}


@dataclass(frozen=True)
class Taken:
    frame: int
    ruling: Ruling
    places: tuple[Place, ...]
    """Where its cards last lay."""

    def to_dict(self) -> dict[str, Any]:
        described = self.ruling.to_dict()
        cards = with_places(described["cards"], self.places)
        return {"event": "taken", "frame": self.frame, **described, "cards": cards}


@dataclass(frozen=True)
class Notice:
    """Something that the owner should be told."""

    text: str


Event = NewBoard | Taken | Notice


class Loop:
    def __init__(
        self, source: Source, read: Read, settings: TableSettings, session: Session, rules: Rules | None = None
    ) -> None:
        """Without `rules`, the deck is the standard one, and the settings give the size of a deal."""
        rules = rules or Rules(full_deal=settings.full_deal)
        self._source, self._read, self._session = source, read, session
        self._settings = settings.model_copy(update={"full_deal": rules.full_deal})
        self._watcher: Watcher | None = None
        self._tracks, self._size = Tracks(), (0, 0)  # They outlast a lost picture, unlike the watcher.
        self._announced: Board | None = None
        self._fault: str | None = None
        self._referee = Referee(rules=rules)
        self._ruling_until = 0.0

    def run(self, heartbeat: Callable[[], None] = lambda: None) -> Iterator[Event]:
        """Go on until the source ends or a long press asks to power off."""
        last: Frame | None = None
        for item in self._source.frames():
            heartbeat()
            if self._session.power_off_asked:
                return
            match item:
                case Skipped(cause):
                    yield Notice(cause)
                case Outage(cause):
                    self._watcher = None
                    yield from self._fail(cause)
                case Frame():
                    last = item
                    yield from self._follow(item)
        if last and self._watcher and (settled := self._watcher.unconfirmed):
            yield from self._settle(last, settled)  # Nothing more is coming to wait for.

    def _follow(self, frame: Frame) -> Iterator[Event]:
        self._session.preview(frame.pixels)
        self._session.pass_on(frame)
        if self._watcher is None or self._size != frame.size:
            tracks = self._tracks.without_view(same_size=self._size == frame.size)
            self._watcher, self._size = Watcher(self._read, self._settings, frame, tracks), frame.size
            if self._fault is None:
                self._session.update(TableState.forgotten)
        while self._session.corrections:
            self._watcher.correct(*self._session.corrections.popleft())
        self._tracks, self._watcher.in_game = self._watcher.tracks, self._referee.phase is Phase.PLAYING
        try:
            outcome = self._watcher.see(frame)
        except PictureError as error:
            self._watcher = None
            yield from self._fail(error.cause)
            self._source.tune(frame, [])  # A locked exposure may be what has drained the colour.
            return
        self._tracks = self._watcher.tracks
        if self._fault is not None:
            self._fault = None
            self._session.update(TableState.forgotten)
            yield Notice("the picture is back")
        if self._session.state.ruling and frame.time >= self._ruling_until:
            self._session.update(lambda state: replace(state, ruling=None))
        match outcome:
            case Disturbed(cards):
                self._session.update(lambda state: state.stirred(cards))
            case Settled(board):
                yield from self._settle(frame, outcome)
                self._source.tune(frame, [seen.corners for seen in board.cards])

    def _settle(self, frame: Frame, settled: Settled) -> Iterator[NewBoard | Taken]:
        self._referee = self._referee.after(settled.sight)
        log.debug("frame %d: the game is %s", frame.number, self._referee.phase)
        board, tally, rulings = settled.board, self._referee.tally, self._referee.rulings
        self._session.update(lambda state: state.with_board(board).refereed(tally, rulings))
        places = {track.card: track.place for track in settled.tracks.all if track.place}
        for ruling in rulings:
            self._ruling_until = frame.time + (Judging.SET_SECONDS if ruling.valid else Judging.WRONG_CLAIM_SECONDS)
            yield Taken(frame.number, ruling, tuple(places.get(seen.card, _NOWHERE) for seen in ruling.cards))
        if self._announced is None or self._announced.summary != board.summary:
            self._announced = board
            yield NewBoard(frame.number, board, tally)

    def _fail(self, cause: str) -> Iterator[Notice]:
        self._session.update(lambda state: state.forgotten(fault=cause))
        self._announced = None
        if cause != self._fault:
            self._fault = cause
            yield Notice(cause)
