"""The words for players and their scores, the same on every display."""

from setsight.table.scoreboard import Claim, Scoreboard
from setsight.table.state import TableState
from setsight.vision.wording import counted


def score_parts(state: TableState) -> list[str]:
    return [f"{name} {'?' if points is None else points}" for name, points in state.scores.items()]


def credit_line(state: TableState) -> str | None:
    """Whose claim the announced ruling was, where that changes a score."""
    ruling, claims = state.announced, state.scoreboard.scoring_claims
    return credit(claims[-1]) if ruling and claims and ruling.names == set(claims[-1].cards) else None


def credit(claim: Claim) -> str:
    if claim.player is None:
        return "Who took it?"
    return f"A point to {claim.player}" if claim.valid else f"A point off {claim.player}"


def result(scoreboard: Scoreboard) -> str | None:
    """Of a game that is over. There is none with fewer than two who score."""
    match scoreboard.winners:
        case _ if len(scoreboard.scores) < 2:
            return None
        case []:
            return f"{counted(scoreboard.uncredited, 'claim')} to credit"
        case [winner]:
            return f"Winner: {winner}"
        case winners:
            return f"A tie: {', '.join(winners)}"


def trouble_lines(scoreboard: Scoreboard) -> list[str]:
    return [f"This game is not being stored: {scoreboard.trouble}."] if scoreboard.trouble else []
