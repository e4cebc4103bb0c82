"""The line of text under the cards, the same on every display."""

from setsight.table.state import Answer, Mode, TableState
from setsight.vision.wording import counted


def caption(state: TableState) -> str:
    board = state.board
    if state.answer == Answer.FAULT:
        return "No picture"
    if state.mode == Mode.AIM:
        return f"{counted(len(board.cards), 'card')} in view" if state.settled else "Aim the camera"
    match state.answer:
        case Answer.SET if state.mode == Mode.SHOW:
            return f"Set {state.chosen + 1} of {len(board.sets)}"
        case Answer.SET:
            return f"Hint {state.hints} of 3" if state.hints else "There is a set"
        case Answer.NO_SET:
            return "No set: deal 3 more"
        case Answer.UNSURE:
            return f"Cannot read {counted(board.doubts, 'card')}"
        case Answer.WAITING:
            # True of a deal half done and of the last cards of a game, which look alike.
            return f"{counted(len(board.cards), 'card')}, no set so far"
        case Answer.NO_CARDS:
            return "No cards"
        case _:
            return "Looking..." if board.quads else "Starting"


def fault_message(state: TableState) -> str:
    """On one line, with no control character that a file's name could slip in."""
    return " ".join("".join(char if char.isprintable() else " " for char in state.fault or "").split())
