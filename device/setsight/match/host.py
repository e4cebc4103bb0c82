"""Runs a game night around the referee: credits each claim, times the hints and the opponent, and keeps the record."""

import math
import secrets
import threading
from dataclasses import replace
from datetime import timedelta
from time import monotonic

from setsight.config.settings import Setup
from setsight.game import Card, Rules
from setsight.game.players import OPPONENT
from setsight.game.rules import JUNIOR_RULES, STANDARD_RULES
from setsight.game.words import STANDARD_WORDS, Words
from setsight.match import opponent
from setsight.match.dates import UNKNOWN_DATE, trusted_now
from setsight.match.hints import Search, with_due_hints
from setsight.match.record import GameRecord, taker
from setsight.match.saver import Saver
from setsight.table.board import Board
from setsight.table.judge import Judge
from setsight.table.motion.arms import side_of
from setsight.table.referee import Phase, Referee
from setsight.table.rulings import Ruling, Sight
from setsight.table.session import Session
from setsight.table.state import Mode, TableState
from setsight.table.watcher import Settled

_SECONDS_BETWEEN_CLOCK_CHECKS = 10


class Host(Judge):
    """The loop's thread calls `tick` and `settle`. Any thread may call the rest."""

    def __init__(
        self,
        session: Session,
        setup: Setup,
        saver: Saver | None = None,
        words: Words = STANDARD_WORDS,
        standard: Rules = STANDARD_RULES,
    ) -> None:
        """`standard` are the rules wherever Junior is not chosen."""
        self._rules = {"standard": standard, "junior": JUNIOR_RULES}
        super().__init__(session, self._rules[setup.rules])
        self.saver, self._words, self._lock = saver, words, threading.RLock()
        self._stored, self._launched_with = saver.latest() if saver else None, setup
        self._settled: Settled | None = None
        self._search, self._called = Search(), frozenset[Card]()
        self._undated: dict[str, float] = {}
        """By key, when each game began that did so before the clock was set."""
        self._clock_checked = monotonic()
        # The wait for a hint begins no earlier, or a tap could light a whole set on cards that have lain a while.
        self._refereed_since = math.inf
        self._begin(setup)
        self._show()

    @property
    def resumable(self) -> GameRecord | None:
        """The stored game that comes back if its cards are found on the table."""
        return None if self.record.claims else self._stored

    def tick(self, time: float) -> None:
        with self._lock:
            super().tick(time)
            self._date_games()
            state, level = self._session.state, self.record.setup.opponent
            self._refereed_since = min(self._refereed_since, time) if state.mode == Mode.REFEREE else math.inf
            # A hand at the table may be taking that very set.
            free = state.settled and not state.lifted and self.referee.phase is Phase.PLAYING
            if level != "none" and free and not self._called:
                self._called = opponent.call(level, state.board, time - self._search.since, self.record.key)
            self._session.update(self._with_match)

    def settle(self, settled: Settled) -> list[tuple[Ruling, str | None]]:
        with self._lock:
            sight, self._settled = settled.sight, settled
            # Cards that are dealt before its eyes are a new game's, however like the stored ones.
            dealing = self.referee.phase is Phase.DEALING or (self.referee.phase is Phase.BARE and not sight.bumped)
            stored = None if dealing and not sight.interrupted else self.resumable
            if stored and stored.lies_as(sight.names, sight.doubts):
                self._resume(stored)
                settled = replace(settled, sight=replace(settled.sight, interrupted=True))
            return super().settle(settled)

    def set_up(self, setup: Setup) -> None:
        """Other rules begin a new game, as other players do once a game has been won."""
        with self._lock:
            before = self.record.setup
            if setup.opponent != before.opponent:
                self._called, self._search = frozenset(), replace(self._search, since=self._time)
                self._hide_sets_from(setup)
            if setup.hint_after != before.hint_after:
                self._refereed_since = math.inf
            others = self._session.state.over and not set(before.names) <= set(setup.names)
            if setup.rules != before.rules or others:
                self._restart(setup)
            else:
                self._keep(self.record.with_setup(setup))
            self._show()

    def credit(self, claim_id: int, player: str | None) -> bool:
        """False if there is no such claim or player."""
        with self._lock:
            known = any(claim.id == claim_id for claim in self.record.claims)
            if known := known and player in (None, *self.record.setup.names):
                self._keep(self.record.credited(claim_id, player))
                self._show()
            return known

    def undo(self, claim_id: int) -> bool:
        """False unless that is the last claim, so that two people who both undo it lose no other."""
        with self._lock:
            if not self.record.claims or (claim := self.record.claims[-1]).id != claim_id:
                return False
            self.referee = self.referee.without(frozenset(claim.cards))
            self._keep(self.record.without(claim))
            self._session.update(lambda state: replace(state, ruling=None))
            self._show()
            return True

    def end_game(self) -> None:
        with self._lock:
            self.referee, self._called = self.referee.ended(), frozenset()
            self._keep(replace(self.record, over=True, closed=True))
            self._session.update(lambda state: replace(state, ruling=None))
            self._show()

    def new_game(self) -> None:
        with self._lock:
            self._restart(self.record.setup)
            self._show()

    def let_go(self, key: str) -> bool:
        """Makes sure that a game is never stored again, so that it can be deleted. False while it is being played."""
        with self._lock:
            if key == self.record.key:
                if not self._session.state.over:
                    return False
                self.new_game()
            if self._stored and self._stored.key == key:
                self._stored = None
        if self.saver:
            self.saver.forget(key)
        return True

    def use_words(self, words: Words) -> None:
        """Another deck begins a new game."""
        with self._lock:
            if words != self._words:
                self._words, self._settled = words, None
                self.new_game()

    def follow(self, board: Board) -> None:
        with self._lock:
            names = frozenset(seen.card for seen in board.cards if seen.sure)
            self._search = self._search.after(names, False, self._time)
            super().follow(board)

    def _restart(self, setup: Setup) -> None:
        rules, self._stored = self._rules[setup.rules], None
        self._keep(replace(self.record, closed=True))
        self.referee = Referee.awaiting_a_deal(rules)
        self._begin(setup)
        self._session.update(lambda state: replace(state, ruling=None))
        if (last := self._settled) and last.sight.names <= rules.deck:
            sight = Sight(last.sight.cards, self._time, self._time, doubts=last.sight.doubts)
            self.referee = self.referee.after(sight)
            self._score(replace(last, sight=sight))

    def _begin(self, setup: Setup) -> None:
        key, now = secrets.token_hex(8), trusted_now()
        if now is None:
            self._undated[key] = monotonic()
        self.record = GameRecord(key, now or UNKNOWN_DATE, setup, self._words, launched_with=self._launched_with)
        self._game_number, self._called = self.referee.games, frozenset()
        self._search = replace(self._search, since=self._time)

    def _date_games(self) -> None:
        """Once the clock is set, counts back to the start of each game that has no date."""
        if not self._undated or monotonic() - self._clock_checked < _SECONDS_BETWEEN_CLOCK_CHECKS:
            return
        self._clock_checked = monotonic()
        if now := trusted_now():
            for key, began in self._undated.items():
                started = now - timedelta(seconds=self._clock_checked - began)
                if key == self.record.key:
                    self.record = replace(self.record, started=started)
                if self.saver:
                    self.saver.set_date(key, started)
            self._undated.clear()

    def _resume(self, stored: GameRecord) -> None:
        """It comes back as it was set up, unless something else has been asked for. Other players start afresh."""
        setup, self._stored, launch = self.record.setup, None, stored.launched_with
        as_before = (Setup(), launch, launch and launch.model_copy(update={"rules": stored.setup.rules}))
        if setup in as_before:
            setup = stored.setup
        elif setup.rules != stored.setup.rules or set(setup.names) not in (set(), set(stored.setup.names)):
            return
        elif not setup.names:
            setup = setup.model_copy(update={"players": stored.setup.players, "opponent": stored.setup.opponent})
        self._hide_sets_from(setup)
        self.record = replace(stored, setup=setup, launched_with=self._launched_with)
        self.referee = stored.resumed(Referee(rules=self._rules[setup.rules]))
        self._game_number = self.referee.games

    def _hide_sets_from(self, setup: Setup) -> None:
        """There is no game against the opponent while the sets are on show."""
        if setup.opponent != "none":
            self._session.update(lambda state: state.in_mode(Mode.REFEREE) if state.mode == Mode.SHOW else state)

    def _score(self, settled: Settled) -> list[str | None]:
        referee, sight = self.referee, settled.sight
        if referee.games != self._game_number:
            self._begin(self.record.setup)
        record, players = self.record, []
        for ruling in referee.rulings:
            side = side_of(ruling.names, settled.arms)
            players.append(OPPONENT if ruling.names == self._called else taker(record.setup, side))
            record = record.with_claim(ruling, players[-1])
        self._keep(record.with_table(settled.board, referee))
        before = self._search
        self._search = before.after(sight.names, any(ruling.valid for ruling in referee.rulings), sight.time)
        # Its cards may be cleared one by one, so a call lasts until the game has moved on without them.
        moved_on = self._search is not before or not referee.layout
        if moved_on and not self._called <= sight.names | sight.hidden:
            self._called = frozenset()
        return players

    def _keep(self, record: GameRecord) -> None:
        """A game is stored from its first claim."""
        if self.saver and record.claims_made and record != self.record:
            self.saver.save(record)
        self.record = record

    def _show(self) -> None:
        self._session.update(lambda state: self._with_match(replace(state, tally=self.referee.tally)))

    def _with_match(self, state: TableState) -> TableState:
        trouble = self.saver.trouble if self.saver else None
        scoreboard = replace(self.record.scoreboard, called=self._called, trouble=trouble)
        state = state if scoreboard == state.scoreboard else replace(state, scoreboard=scoreboard)
        finished = state.tally.over and not state.board.sets  # An end that has been announced stays so.
        since = self._search.since if finished else max(self._search.since, self._refereed_since)
        return with_due_hints(state, self._time - since, self.record.setup.hint_after)
