"""The appliance's loop: a source's frames through a Watcher and the Host into a Session."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from setsight.config.settings import Setup, TableSettings
from setsight.errors import PictureError
from setsight.game.rules import Rules
from setsight.match.host import Host
from setsight.sources.frame import Frame, Outage, Skipped, Source
from setsight.table.board import EMPTY_BOARD, Board, Place, with_places
from setsight.table.game import Claim, Game
from setsight.table.referee.phases import Phase
from setsight.table.rulings import Ruling
from setsight.table.session import Session
from setsight.table.state import QUIET_MODES, TableState
from setsight.table.thresholds import Handheld, Tracking
from setsight.table.tracking.follower import Follower
from setsight.table.tracking.tracker import Tracks
from setsight.table.watcher import Disturbed, Settled, Watcher
from setsight.vision.load import Picture
from setsight.vision.reader import Read
from setsight.vision.reading import Doubt, Reading

_NOWHERE = Place(None, None, 0, 0)
"""For a taken card that never had a place in the layout."""


@dataclass(frozen=True)
class NewBoard:
    frame: int
    board: Board
    game: Game

    def to_dict(self) -> dict[str, Any]:
        return {"event": "board", "frame": self.frame, **self.board.to_dict(), "game": self.game.to_dict()}


@dataclass(frozen=True)
class Taken:
    frame: int
    ruling: Ruling
    places: tuple[Place, ...]
    """Where its cards last lay."""
    player: str | None = None

    def to_dict(self) -> dict[str, Any]:
        described = self.ruling.to_dict()
        cards = with_places(described["cards"], self.places)
        return {"event": "taken", "frame": self.frame, **described, "cards": cards, "player": self.player}


@dataclass(frozen=True)
class Question:
    """Cards have left with no ruling."""

    frame: int
    claim: Claim
    game: Game

    def to_dict(self) -> dict[str, Any]:
        cards = [{**asdict(card), "label": str(self.game.seen(card))} for card in self.claim.likely_cards]
        return {"event": "question", "frame": self.frame, "cards": cards}


@dataclass(frozen=True)
class Edited:
    """A person has changed the game on the table."""

    frame: int
    game: Game

    def to_dict(self) -> dict[str, Any]:
        return {"event": "edited", "frame": self.frame, "game": self.game.to_dict()}


@dataclass(frozen=True)
class Notice:
    """Something that the owner should be told."""

    text: str


News = NewBoard | Taken | Question | Edited
"""What programs are told."""


class _Config(NamedTuple):
    read: Read
    settings: TableSettings


class Loop:
    def __init__(
        self, source: Source, read: Read, settings: TableSettings, session: Session, host: Host | None = None
    ) -> None:
        """A `host` has its own rules. Without one, the deck is the standard one, in deals as the settings say."""
        self._host = host or Host(session, Setup(), standard=Rules(full_deal=settings.full_deal))
        self._source, self._session = source, session
        self._wanted = self._in_use = _Config(read, settings)
        self._follower: Follower | None = None
        self._follow_from = -math.inf
        self._rules = self._host.referee.rules
        self._watcher: Watcher | None = None
        self._tracks, self._size = Tracks(), (0, 0)  # They outlast a lost picture, unlike the watcher.
        self._announced: Board | None = None
        self._fault: str | None = None
        self._last: Frame | None = None
        self._edits = 0

    def use(self, read: Read, settings: TableSettings) -> None:
        """From the next frame on. Any thread may call it."""
        self._wanted = _Config(read, settings)

    def run(self, heartbeat: Callable[[], None] = lambda: None) -> Iterator[News | Notice]:
        """Go on until the source ends or a long press asks to power off."""
        for item in self._source.frames():
            heartbeat()
            if self._session.power_off_asked:
                return
            match item:
                case Skipped(cause):
                    yield Notice(cause)
                case Outage(cause):
                    yield from self._fail(cause)
                case Frame():
                    self._last = item
                    yield from self._handle(item)
            yield from self.edits()
        if self._last and self._watcher and (settled := self._watcher.unconfirmed):
            yield from self._settle(self._last, settled)  # Nothing more is coming to wait for.

    def edits(self) -> Iterator[Edited]:
        """An event, if people have changed the game since this was last asked."""
        if self._edits != (edits := self._host.edits):
            self._edits = edits
            yield Edited(self._last.number if self._last else 0, self._host.game)

    def _handle(self, frame: Frame) -> Iterator[News | Notice]:
        self._session.preview(frame.pixels)
        self._session.pass_on(frame)
        if self._is_outdated(frame):
            self._follower = None
        try:
            outcome = self._watch(frame) if not self._follower or self._follower.at_rest else None
            followed = None if isinstance(outcome, Settled) else self._follow_handheld(frame)
        except PictureError as error:
            yield from self._fail(error.cause)
            self._source.tune(frame, [])  # A locked exposure may be what has drained the colour.
            return
        if self._fault is not None:
            self._fault = None
            self._session.update(TableState.forgotten)
            yield Notice("the picture is back")
        if isinstance(outcome, Disturbed) and not followed:
            self._session.update(lambda state: state.stirred(outcome.cards))
        self._host.tick(frame.time)
        if isinstance(outcome, Settled):
            self._follower = None
            yield from self._settle(frame, outcome)
            self._source.tune(frame, [seen.corners for seen in outcome.board.cards])
        elif followed:
            self._host.follow(followed.board)
            if followed.held:
                yield from self._announce(frame, followed.board)

    def _watch(self, frame: Frame) -> Settled | Disturbed | None:
        watcher, state = self._watcher_for(frame), self._session.state
        while self._host.corrections:
            track, card = self._host.corrections.popleft()
            watcher.correct(track, card, str(self._host.game.seen(card)) if card else None)
        self._tracks = watcher.tracks  # A correction must outlast a read that fails.
        watcher.in_game = self._host.referee.phase is Phase.PLAYING
        watcher.discreet, watcher.answer_withheld = state.mode in QUIET_MODES, state.withholds
        watcher.follows_arms = any(player.seat for player in state.game.setup.players)
        outcome = watcher.see(frame)
        self._tracks = watcher.tracks
        return outcome

    def _follow_handheld(self, frame: Frame) -> Follower | None:
        """The follower, while the camera moves and until the table has settled again."""
        state, follower = self._session.state, self._follower
        if not follower and frame.time >= self._follow_from and self._watcher and self._watcher.swaying:
            board = state.board if state.settled else EMPTY_BOARD
            follower = Follower(self._read_within_deck, self._settings_in_use, board, self._tracks, frame.time)
            self._follower = follower
        if not follower:
            return None
        follower.see(frame)
        if not follower.at_rest:
            self._watcher = None
        if follower.given_up:
            self._follower, self._follow_from = None, frame.time + Handheld.RETRY
            if follower.held:
                self._session.update(TableState.forgotten)
        return follower if self._follower and follower.following else None

    def _is_outdated(self, frame: Frame) -> bool:
        return (self._size, self._rules, self._in_use) != (frame.size, self._host.referee.rules, self._wanted)

    def _watcher_for(self, frame: Frame) -> Watcher:
        if self._watcher is None or self._is_outdated(frame):
            tracks = self._tracks.without_view(same_size=self._size == frame.size)
            self._size, self._rules, self._in_use = frame.size, self._host.referee.rules, self._wanted
            self._watcher = Watcher(self._read_within_deck, self._settings_in_use, frame, tracks)
            if self._fault is None and not self._follower:
                self._session.update(TableState.forgotten)
        return self._watcher

    @property
    def _settings_in_use(self) -> TableSettings:
        return self._in_use.settings.model_copy(update={"full_deal": self._rules.full_deal})

    def _read_within_deck(self, picture: Picture) -> Reading:
        """A card that the rules surely leave out is put in doubt, so it is pointed out and makes no set."""
        reading, deck = self._in_use.read(picture), self._rules.deck
        cards = tuple(
            replace(seen, confidence=Tracking.CONTESTED, doubts=(Doubt.OUT_OF_DECK,))
            if seen.sure and seen.card not in deck
            else seen
            for seen in reading.cards
        )
        return reading if cards == reading.cards else replace(reading, cards=cards)

    def _settle(self, frame: Frame, settled: Settled) -> Iterator[News]:
        claims, game = self._host.settle(settled), self._host.game
        places = {track.card: track.place for track in settled.tracks.all if track.place}
        for claim, ruling in claims:
            if ruling:
                where = tuple(places.get(card, _NOWHERE) for card in claim.cards)
                yield Taken(frame.number, ruling, where, game.name_of(claim))
            else:
                yield Question(frame.number, claim, game)
        if not self._host.held_back:
            yield from self._announce(frame, settled.board)

    def _announce(self, frame: Frame, board: Board) -> Iterator[NewBoard]:
        last = self._announced
        if last is None or (last.summary, last.outside) != (board.summary, board.outside):
            self._announced = board
            yield NewBoard(frame.number, board, self._host.game)

    def _fail(self, cause: str) -> Iterator[Notice]:
        self._session.update(lambda state: state.forgotten(fault=cause))
        self._watcher = self._follower = self._announced = None
        if cause != self._fault:
            self._fault = cause
            yield Notice(cause)
