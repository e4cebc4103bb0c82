"""The loop's news as lines of text, for the terminal and for `systemctl status`."""

from dataclasses import replace

from setsight.match.loop import Edited, NewBoard, News, Question, Taken
from setsight.panel.score_wording import question_words, result, score_parts
from setsight.panel.wording import caption, final_lines, outside_lines, ruling_lines
from setsight.table.board import BoardVerdict
from setsight.table.state import QUIET_MODES, Answer, TableState
from setsight.vision.wording import headline


def in_words(event: News, state: TableState) -> str:
    """It says no more of the table than the mode gives away."""
    scores = f" [{', '.join(score_parts(state))}]" if state.scores else ""
    match event:
        case Edited():
            return f"The game was changed{scores}"
        case Question(claim=claim, game=game):
            cards = ", ".join(str(game.seen(card)) for card in claim.cards)
            return f"{question_words(claim)} Gone with no ruling: {cards}"
        case Taken(ruling=ruling, player=player):
            cards, remarks = ", ".join(map(str, ruling.cards)), "; ".join(ruling_lines(ruling))
            verdict = ("A set" if ruling.valid else "Not a set") + f" by {player}" * bool(player)
            return f"{verdict}: {cards}" + f" ({remarks})" * bool(remarks)
        case NewBoard():
            quiet = state.mode in QUIET_MODES and state.answer != Answer.GAME_OVER
            line = caption(replace(state, ruling=None)) if quiet else _board_in_words(event)
            return ". ".join([line, *outside_lines(event.board)]) + scores


def _board_in_words(event: NewBoard) -> str:
    board, answer = event.board, TableState(tally=event.game.tally).with_board(event.board).answer
    if answer == Answer.GAME_OVER:
        outcome = result(event.game)
        return f"Game over: {', '.join(final_lines(event.game.tally)).lower()}" + f". {outcome}" * bool(outcome)
    if answer == Answer.WAITING and event.game.tally.deck == 0:
        return f"No set among {len(board.cards)}, and the deck is empty"
    if board.verdict == BoardVerdict.WAITING:
        return f"No set among {len(board.cards)} so far: waiting for the deal to finish"
    return headline(board.reading, board.full_deal)
