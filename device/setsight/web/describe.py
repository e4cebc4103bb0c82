"""What the page is told of a table. Of the sets it learns only the cards that are lit, so a hint spoils nothing."""

from dataclasses import asdict
from typing import Any

from setsight.panel.layout import spots
from setsight.panel.wording import caption, fault_message
from setsight.table.aim import Check
from setsight.table.board import Board
from setsight.table.state import Answer, Mode, TableState


def describe_board(board: Board) -> dict[str, Any]:
    """`things` are the cards, and then whatever is unread."""
    reading = board.reading.to_dict()
    cards = [{"label": str(seen), **card} for seen, card in zip(board.cards, reading["cards"], strict=True)]
    unread = [{"sure": False, "corners": corners} for corners in reading["unread"]]
    things = [
        {**thing, "row": spot.row, "column": spot.column}
        for thing, spot in zip(cards + unread, spots(TableState(board)), strict=True)
    ]
    return {"width": reading["width"], "height": reading["height"], "upright": board.upright, "things": things}


def describe_state(state: TableState, checks: list[Check]) -> dict[str, Any]:
    playing = state.answer == Answer.SET and state.mode != Mode.AIM
    return {
        "mode": state.mode,
        "answer": state.answer,
        "caption": caption(state),
        "fault": fault_message(state),
        "settled": state.settled,
        "board": describe_board(state.board),
        "lit": state.lit,
        "can_hint": playing and state.mode == Mode.HINT and state.hints < 3,
        "can_next": playing and (state.mode == Mode.HINT or len(state.board.sets) > 1),
        "checks": [asdict(check) for check in checks],
    }
