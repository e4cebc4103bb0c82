"""The loop's events as lines for a log. Import this inside a command: it loads OpenCV."""

from setsight.panel.wording import final_lines, ruling_lines
from setsight.table.board import BoardVerdict
from setsight.table.loop import NewBoard, Taken
from setsight.table.state import Answer, TableState
from setsight.vision.wording import headline


def in_words(event: NewBoard | Taken) -> str:
    if isinstance(event, Taken):
        cards, remarks = ", ".join(map(str, event.ruling.cards)), "; ".join(ruling_lines(event.ruling))
        return f"{'A set' if event.ruling.valid else 'Not a set'}: {cards}" + f" ({remarks})" * bool(remarks)
    board, answer = event.board, TableState(tally=event.tally).with_board(event.board).answer
    if answer == Answer.GAME_OVER:
        return f"Game over: {', '.join(final_lines(event.tally)).lower()}"
    if answer == Answer.WAITING and event.tally.deck == 0:
        return f"No set among {len(board.cards)}, and the deck is empty"
    if board.verdict == BoardVerdict.WAITING:
        return f"No set among {len(board.cards)} so far: waiting for the deal to finish"
    return headline(board.reading)
