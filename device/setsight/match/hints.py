"""Referee mode's clock: nothing at first, then whether there is a set, then a card at a time."""

from dataclasses import dataclass, replace
from typing import Self

from setsight.game import Card
from setsight.table.state import Answer, Mode, TableState

_MOST_SECONDS_BETWEEN_CARDS = 15


@dataclass(frozen=True)
class Search:
    """Which cards the players are looking at, and since when."""

    cards: frozenset[Card] = frozenset()
    since: float = 0

    def after(self, cards: frozenset[Card], set_taken: bool, time: float) -> Self:
        """Cards that are lifted or covered, and come back, start no new search."""
        return type(self)(cards, time) if set_taken or not cards <= self.cards else self


def with_due_hints(state: TableState, waited: float, hint_after: float) -> TableState:
    if state.mode != Mode.REFEREE:
        return state
    if waited < hint_after:
        return replace(state, hint_due=False, hints=0) if state.hint_due or state.hints else state
    state = state if state.hint_due else replace(state, hint_due=True)
    cards = min(3, int((waited - hint_after) / min(hint_after, _MOST_SECONDS_BETWEEN_CARDS)))
    return replace(state, hints=cards) if cards > state.hints and state.answer == Answer.SET else state
