"""Runs a game night: logs what the referee rules and what people say, and times the hints and the opponent."""

import logging
import math
import secrets
import threading
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from itertools import zip_longest
from time import monotonic

from setsight.config.settings import Setup
from setsight.game import Card, Rules
from setsight.game.players import OPPONENT
from setsight.game.rules import JUNIOR_RULES, STANDARD_RULES
from setsight.game.words import STANDARD_WORDS, Words
from setsight.match import opponent
from setsight.match.dates import trusted_now
from setsight.match.edits import Edit, player_ids
from setsight.match.hints import Search, with_due_hints
from setsight.match.log import Changed, Claimed, Corrected, Dated, Dealt, Ended, Event, Log, SetUp, Stuck
from setsight.match.recognition import due_corrections, last_set_is_back, lies_in
from setsight.match.saver import Saver
from setsight.table.board import Board, is_whole_deal
from setsight.table.game import Claim, Game, Laid, cards_of
from setsight.table.observer import Observation
from setsight.table.referee import Phase, Referee
from setsight.table.rulings import Ruling, Sight
from setsight.table.session import Session
from setsight.table.state import Mode, TableState
from setsight.table.thresholds import Judging
from setsight.table.tracking.arms import common_sides

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_CLOCK_CHECKS = 10


class Host:
    """The loop's thread calls `tick`, `see` and `follow`. Any thread may call the rest."""

    def __init__(
        self,
        session: Session,
        setup: Setup,
        saver: Saver | None = None,
        words: Words = STANDARD_WORDS,
        standard: Rules = STANDARD_RULES,
    ) -> None:
        """`standard` are the rules wherever Junior is not chosen."""
        self._session, self.saver, self._words, self._lock = session, saver, words, threading.RLock()
        self._rules = {"standard": standard, "junior": JUNIOR_RULES}
        self.setup = self._launched_with = setup
        """How the next game is set up, and this one unless it was finished first."""
        self.referee = Referee(rules=self._rules[setup.rules])
        self.log = (saver and saver.latest()) or Log.of("")
        self.resumable: str | None = self.log.key
        """The key of the stored game that comes back if its cards are found on the table."""
        self.earlier: dict[str, Log] = {}
        """By key, the game before this one, after any that still wait for their dates."""
        self.corrections: deque[tuple[int, Card | None]] = deque()
        """Those that the loop has yet to pass on to the tracks."""
        self.held_back: Sight | None = None
        """The latest sight, if the referee is to wait for one with the corrections."""
        self.edits = 0
        """How often people have changed the game on the table."""
        self._settled: Observation | None = None
        self._search, self._called = Search(), frozenset[Card]()
        self._undated: dict[str, float] = {}
        """By key, when each game began that did so before the clock was set."""
        self._time = self._ruling_until = 0.0
        self._clock_checked = monotonic()
        # The wait for a hint begins with referee mode, so that choosing that mode never lights a set at once.
        self._refereed_since = math.inf
        self._begin()
        self._show()

    @property
    def game(self) -> Game:
        return self.log.game

    def held(self, key: str) -> Log | None:
        """A game that is in memory, and so may be newer than its stored copy."""
        return self.log if key == self.log.key else self.earlier.get(key)

    def tick(self, time: float) -> None:
        """Called for every frame, before it is seen."""
        with self._lock:
            self._time = time
            self._date_games()
            state, level = self._session.state, self.game.setup.opponent
            self._refereed_since = min(self._refereed_since, time) if state.mode == Mode.REFEREE else math.inf
            # A hand at the table may be taking that very set.
            free = state.settled and not state.lifted and self.referee.phase is Phase.PLAYING
            if level != "none" and free and not self._called:
                self._called = opponent.call(level, state.board, time - self._search.since, self.log.key)
            self._show()

    def see(self, seen: Observation) -> list[tuple[Claim, Ruling | None]]:
        """The claims that it leads to. A question has no ruling. Its board is shown if the table has settled."""
        with self._lock:
            sight, held = seen.sight, self.held_back
            if held:
                bumped, lost = held.bumped or sight.bumped, held.interrupted or sight.interrupted
                sight = replace(
                    sight, touched=held.touched, corrections=held.corrections, bumped=bumped, interrupted=lost
                )
            if self._resume(sight):
                sight = replace(sight, interrupted=True)
            if sight.settled and not held and (due := list(due_corrections(self.game, seen.board, sight))):
                self.corrections.extend(due)
                self.held_back = sight
                return []
            claims = self._judge(seen := replace(seen, sight=sight))
            rulings = self.referee.rulings if claims else ()
            for ruling in rulings:
                self._ruling_until = self._time + (Judging.SET_SECONDS if ruling.valid else Judging.WRONG_CLAIM_SECONDS)
            if sight.settled:
                self._settled, self.held_back = seen, None
                self._show(lambda state: replace(state.with_board(seen.board).refereed(rulings), in_view=seen.in_view))
            elif rulings:
                self._show(lambda state: replace(state, ruling=rulings[-1]))
            return list(zip_longest(claims, rulings))

    def follow(self, board: Board) -> None:
        """Shows a board that has not settled, because the camera is moving."""
        with self._lock:
            names = frozenset(seen.card for seen in board.cards if seen.sure)
            self._search = self._search.after(names, False, self._time)
            self._show(lambda state: replace(state.with_board(board), in_view=()))

    def set_up(self, setup: Setup, renamed: Mapping[str, int | None] | None = None) -> None:
        """Other rules begin a new game. A game that is over, or has been swept away, keeps its own set-up."""
        with self._lock:
            before, self.setup = self.setup, setup
            if setup.opponent != before.opponent:
                self._called, self._search = frozenset(), replace(self._search, since=self._time)
                self._hide_sets_from_players()
            if setup.hint_after != before.hint_after:
                self._refereed_since = math.inf
            is_open = not self.game.over and (self.referee.phase is Phase.PLAYING or not self.game.claims)
            if setup.rules != before.rules:
                self.new_game()
            elif is_open and setup != self.game.setup:
                self._add(self._set_up_event(renamed or {}))
                self.edits += 1
            self._show()

    def edit(self, key: str, edit: Edit) -> tuple[Log, Log] | None:
        """That game before and after, or None if it is not `held`. Raises EditError."""
        with self._lock:
            if (before := self.held(key)) is None:
                return None
            self._keep(after := before.plus(edit.event_for(before)))
            if after is self.log:
                if self._settled and last_set_is_back(after, self._settled.sight):
                    self._judge_again(self._settled)
                self._ruling_until, self.edits = -math.inf, self.edits + 1
                self._show()
            return before, after

    def correct(self, track: int, card: Card) -> None:
        """A person says what one of `board.tracks` is."""
        with self._lock:
            board = self._session.state.board
            seen = dict(zip(board.tracks, board.cards, strict=False)).get(track)
            read_as = seen.card if seen else None
            if seen and seen.sure:  # It may have been corrected before.
                read_as = self.game.corrections.get(seen.card, read_as)
            self._add(Corrected(card=card, read_as=read_as))
            self.corrections.append((track, card))

    def new_game(self) -> None:
        with self._lock:
            rules, self.resumable = self._rules[self.setup.rules], None
            if not self.game.over:
                self._add(Ended(how="left"))
            self.referee, self._ruling_until = Referee.awaiting_a_deal(rules), -math.inf
            self._begin()
            if self._settled and self._settled.sight.names <= rules.deck:
                self._judge_again(self._settled)
            self.edits += 1
            self._show()

    def let_go(self, key: str) -> bool:
        """Drops a game from memory and from what the saver keeps. False while it is being played."""
        with self._lock:
            if key == self.log.key:
                if not self._session.state.end_is_known:
                    return False
                self.new_game()
            self.earlier = {other: log for other, log in self.earlier.items() if other != key}
        if self.saver:
            self.saver.save(Log.of(key))
        return True

    def use_words(self, words: Words, same_deck: bool = False) -> None:
        """Another deck begins a new game. So does a word that has moved, since each of its cards is then another."""
        with self._lock:
            before, self._words, game = self._words, words, self.game
            if words != before and same_deck and words.moves_none_of(before):
                self._add(SetUp(setup=game.setup, players=game.players, words=words, launched_with=self._launched_with))
                self._show()
            elif words != before:
                self._settled = None
                self.new_game()

    def _begin(self) -> None:
        """The corrections of cards that lie on the table go on into the new game."""
        last, lying = self.log, self._settled.sight.names if self._settled else frozenset()
        if last.is_played:
            self.earlier = {key: log for key, log in self.earlier.items() if key in self._undated} | {last.key: last}
        self.log = Log.of(secrets.token_hex(8))
        corrections = [
            Corrected(card=card, read_as=read) for card, read in last.game.corrections.items() if card in lying
        ]
        self._add(self._set_up_event({}), *corrections)
        if now := trusted_now():
            self._add(Dated(started=now))
        else:
            self._undated[self.log.key] = monotonic()
        self._called, self._search = frozenset(), replace(self._search, since=self._time)

    def _set_up_event(self, renamed: Mapping[str, int | None]) -> SetUp:
        players = player_ids(self.game, self.setup, renamed)
        return SetUp(setup=self.setup, players=players, words=self._words, launched_with=self._launched_with)

    def _date_games(self) -> None:
        """Once the clock is set, counts back to the start of each game that has no date."""
        if not self._undated or monotonic() - self._clock_checked < _SECONDS_BETWEEN_CLOCK_CHECKS:
            return
        self._clock_checked = monotonic()
        if now := trusted_now():
            for log in filter(None, map(self.held, self._undated)):
                self._keep(log.plus(Dated(started=now - timedelta(seconds=monotonic() - self._undated[log.key]))))
            self._undated.clear()

    def _resume(self, sight: Sight) -> bool:
        """The stored game comes back as it was set up, but for what has been asked for since."""
        # Cards that are dealt before its eyes are a new game's, however like the stored ones.
        dealing = self.referee.phase is Phase.DEALING or (self.referee.phase is Phase.BARE and not sight.bumped)
        stored = self.earlier.get(self.resumable or "")
        if not stored or (dealing and not sight.interrupted) or not lies_in(sight, game := stored.game):
            return False
        then = next(event for event in reversed(stored.events) if isinstance(event, SetUp)).launched_with or Setup()
        asked = {
            name: value for name, value in self.setup if value not in (getattr(then, name), getattr(Setup(), name))
        }
        setup = game.setup.model_copy(update=asked)
        if setup.rules != game.setup.rules or not set(setup.names) <= set(game.names.values()):
            return False
        meanwhile, self.log, self.earlier, self.resumable = self.log, stored, {}, None
        self._add(*(event for event in meanwhile.events if isinstance(event, Corrected)))
        if meanwhile.is_played:  # As the newest stored game, it would hide this one from the next start.
            self.let_go(meanwhile.key)
        self.setup = self.setup.model_copy(update={"rules": setup.rules}) if game.over else setup
        self.referee = Referee.resumed(self._rules[setup.rules], game.tally, map(game.seen, cards_of(game.layout)))
        self._hide_sets_from_players()
        self.set_up(self.setup)
        return True

    def _hide_sets_from_players(self) -> None:
        """There is no game against the opponent while the sets are on show."""
        if self.setup.opponent != "none":
            self._session.update(lambda state: state.in_mode(Mode.REFEREE) if state.mode == Mode.SHOW else state)

    def _judge(self, seen: Observation) -> list[Claim]:
        """The referee counts on from the log's tally, so it follows whatever people have changed."""
        sight, referee = seen.sight, replace(self.referee, tally=self.game.tally)
        if sight.settled and last_set_is_back(self.log, sight):
            referee = Referee.resumed(referee.rules, replace(referee.tally, over=False), sight.cards)
        games = referee.games
        self.referee = referee = referee.after(sight)
        logger.debug("the game is %s", referee.phase)
        if referee.games != games:
            self._begin()
        if self.game.ended or not (sight.settled or referee.rulings or referee.games != games):
            return []
        first = len(self.log.events)
        takers = [self._taker(ruling, seen) for ruling in referee.rulings]
        self._keep(after_sight(self.log, referee, seen.board, takers))
        before = self._search
        self._search = before.after(sight.names, any(ruling.valid for ruling in referee.rulings), sight.time)
        # Its cards may be cleared one by one, so a call lasts until the game has moved on without them.
        moved_on = self._search is not before or not referee.layout
        if moved_on and not self._called <= sight.names | sight.hidden:
            self._called = frozenset()
        claims = [claim for claim in self.game.claims if claim.id >= first]
        self.resumable = None if claims else self.resumable
        return claims

    def _judge_again(self, last: Observation) -> None:
        self._judge(replace(last, sight=Sight(last.sight.cards, self._time, self._time, doubts=last.sight.doubts)))

    def _taker(self, ruling: Ruling, seen: Observation) -> int | None:
        """Nobody is guessed. A player with no seat may be at any side where nobody else sits."""
        game, sides = self.game, common_sides(ruling.names, seen.arms)
        if ruling.names == self._called and OPPONENT in game.scores:
            return game.players[-1]
        seats = {player: one.seat for player, one in zip(game.players, game.setup.people, strict=False)}
        seated = [player for player, seat in seats.items() if len(seats) == 1 or seat in sides]
        return seated[0] if len(seated) == 1 and (all(seats.values()) or len(sides) < 2 or len(seats) == 1) else None

    def _add(self, *events: Event) -> None:
        self._keep(self.log.plus(*events))

    def _keep(self, log: Log) -> None:
        before = self.held(log.key) or log
        if self.saver and log is not before and (log.is_played or before.is_played):
            self.saver.save(log)
        if log.key == self.log.key:
            self.log = log
        else:
            self.earlier = self.earlier | {log.key: log}

    def _show(self, change: Callable[[TableState], TableState] = lambda state: state) -> None:
        def shown(state: TableState) -> TableState:
            game, trouble = self.game, self.saver.trouble if self.saver else None
            ruling = state.ruling if self._time < self._ruling_until else None
            state = state if state.game.key == game.key else replace(state, menu=None)
            state = replace(state, game=game, tally=game.tally, ruling=ruling, called=self._called, trouble=trouble)
            finished = game.over and not state.board.sets  # An end that has been announced stays so.
            since = self._search.since if finished else max(self._search.since, self._refereed_since)
            return with_due_hints(state, self._time - since, self.setup.hint_after)

        self._session.update(lambda state: shown(change(state)))


def after_sight(log: Log, referee: Referee, board: Board, takers: list[int | None]) -> Log:
    """Adds what the referee has made of a sight. `takers` has the player of each of its rulings."""
    game, tally = log.game, referee.tally
    won = {ruling.names for ruling in tally.sets}
    for claim in game.claims:
        if claim.valid and frozenset(claim.cards) not in won:  # It was put back.
            log = log.plus(Changed(id=claim.id, claim=None))
    for ruling, player in zip(referee.rulings, takers, strict=True):
        cards = tuple(seen.card for seen in ruling.cards)
        log = log.plus(Claimed(claim=Claim(len(log.events), cards, ruling.valid, ruling.seconds, player)))
    for cards in referee.questions:
        # The third card of a set may be missed later than the other two.
        if not any(claim.valid is not False and set(cards) <= set(claim.likely_cards) for claim in game.claims):
            log = log.plus(Claimed(claim=Claim(len(log.events), cards, None)))
    if referee.phase not in (Phase.PLAYING, Phase.OVER):
        return log
    places = sorted(zip(board.cards, board.places, strict=True), key=lambda pair: pair[0].sure)
    laid = {seen.card: Laid(seen.card, place.row, place.column) for seen, place in places}
    layout = tuple(one for card, one in laid.items() if card in referee.layout)
    before, now = cards_of(log.game.layout), cards_of(layout)
    if now < before or (game.over and tally.over):
        layout = log.game.layout
    elif now > before and is_whole_deal(len(before), referee.full_deal) and not (referee.rulings or game.over):
        log = log.plus(Stuck())
    dealt = Dealt(layout=layout, deck=tally.deck, from_start=tally.from_start, played_out=tally.over)
    return log if dealt.applied_to(log.game) == log.game else log.plus(dealt)
