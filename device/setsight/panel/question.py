"""An open question on the panel: Next goes through its answers, and Hint gives the one that is marked."""

from dataclasses import replace
from typing import NamedTuple

from setsight.match.edits import Edit
from setsight.table.game import Claim
from setsight.table.state import Answer, Mode, TableState


class Menu(NamedTuple):
    claim: Claim
    answers: list[tuple[str, Edit | None]]
    marked: int


def open_menu(state: TableState) -> Menu | None:
    claim_id, marked = state.menu or (None, None)
    claim = next((claim for claim in state.game.questions if claim.id == claim_id), None)
    if claim is None or marked is None:
        return None
    game = state.game
    answers: list[tuple[str, Edit | None]] = [
        (game.names[player], Edit(action="credit", id=claim.id, player=player)) for player in game.players
    ]
    if claim.valid is None:
        answers = answers or [("Yes", Edit(action="accept", id=claim.id))]
        answers.append(("No", Edit(action="remove", id=claim.id)))
    answers.append(("Later", None))
    return Menu(claim, answers, marked % len(answers))


def offered_question(state: TableState) -> Claim | None:
    """The one that Next would open. One that was put off comes back wherever Next has no other use."""
    questions = state.game.questions
    if not (state.can_answer and questions) or state.mode == Mode.AIM or open_menu(state):
        return None
    next_is_free = state.mode == Mode.REFEREE or state.answer == Answer.GAME_OVER
    return questions[-1] if next_is_free or state.menu != (questions[-1].id, None) else None


def after_next(state: TableState) -> TableState:
    if menu := open_menu(state):
        return replace(state, menu=(menu.claim.id, menu.marked + 1))
    claim = offered_question(state)
    return replace(state, menu=(claim.id, 0), ruling=None) if claim else state
