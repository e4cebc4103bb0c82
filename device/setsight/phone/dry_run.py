"""A dry run: the set that the player would tap on each new board."""

from setsight.game import Card
from setsight.phone.board import ScreenBoard, Triple, cards_of
from setsight.phone.moves import choose_set
from setsight.phone.stability import StabilityDetector

_ENDED_AFTER = 0.5


class DryRun:
    """Follows one game that someone else plays."""

    def __init__(self) -> None:
        self._stability = StabilityDetector(instant=True)
        self._advised: frozenset[Card] = frozenset()
        self._last_in_view = 0.0
        self._first_advice = self._last_advice = 0.0
        self.sets = 0
        self.finished = False

    @property
    def seconds(self) -> float:
        return self._last_advice - self._first_advice

    @property
    def last(self) -> ScreenBoard | None:
        return self._stability.last

    def see(self, board: ScreenBoard) -> Triple | None:
        if self._stability.is_board(board):
            self._last_in_view = board.time
        elif (last := self.last) and last.sure and board.time - self._last_in_view >= _ENDED_AFTER:
            # The board after the last move may have been too brief to be seen.
            sets = last.sets()
            self.finished = not sets or any(not last.sets(cards_of(triple)) for triple in sets)
        if (
            not self._stability.at_rest(board)
            or board.cards == self._advised
            or not (chosen := choose_set(board.sets()))
        ):
            return None
        self._first_advice = self._first_advice if self.sets else board.time
        self._advised, self._last_advice = board.cards, board.time
        self.sets += 1
        return chosen
