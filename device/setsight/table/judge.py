"""Holds the loop's referee, and puts what it says on show."""

import logging
from dataclasses import replace

from setsight.game import Rules
from setsight.table.board import Board
from setsight.table.referee.phases import Referee
from setsight.table.rulings import Ruling
from setsight.table.session import Session
from setsight.table.state import TableState
from setsight.table.thresholds import Judging
from setsight.table.watcher import Settled

log = logging.getLogger(__name__)


class Judge:
    """It knows no players. `match.host.Host` adds them."""

    def __init__(self, session: Session, rules: Rules) -> None:
        self.referee = Referee(rules=rules)
        self._session = session
        self._time = self._ruling_until = 0.0

    def tick(self, time: float) -> None:
        """Called for every frame, before it is settled."""
        self._time = time
        if self._session.state.ruling and time >= self._ruling_until:
            self._session.update(lambda state: replace(state, ruling=None))

    def settle(self, settled: Settled) -> list[tuple[Ruling, str | None]]:
        """The rulings that a settled table leads to, each with whose claim it was."""
        self.referee = self.referee.after(settled.sight)
        log.debug("the game is %s", self.referee.phase)
        tally, rulings, players = self.referee.tally, self.referee.rulings, self._score(settled)
        for ruling in rulings:
            self._ruling_until = self._time + (Judging.SET_SECONDS if ruling.valid else Judging.WRONG_CLAIM_SECONDS)
        in_view = tuple(seen.corners for seen in settled.everything.cards)
        self._session.update(
            lambda state: self._with_match(
                replace(state.with_board(settled.board).refereed(tally, rulings), in_view=in_view)
            )
        )
        return list(zip(rulings, players, strict=True))

    def follow(self, board: Board) -> None:
        """Shows a board of which the referee is not told, because the camera is moving."""
        self._session.update(lambda state: self._with_match(replace(state.with_board(board), in_view=())))

    def _score(self, settled: Settled) -> list[str | None]:
        return [None] * len(self.referee.rulings)

    def _with_match(self, state: TableState) -> TableState:
        return state
