"""What the page is told of the players, and of a game's recap."""

from typing import Any

from setsight.match.recap import recap
from setsight.match.record import GameRecord, cards_of
from setsight.panel.score_wording import credit, result, trouble_lines
from setsight.panel.sounds import REST_SECONDS, sound_of
from setsight.table.state import TableState
from setsight.vision.reading import SeenCard
from setsight.web.describe import describe_face


def describe_match(state: TableState) -> dict[str, Any]:
    board, sound = state.scoreboard, sound_of(state)
    claims = [
        {
            "id": claim.id,
            "cards": [describe_face(SeenCard(card, (), 1, label=str(board.words.label(card)))) for card in claim.cards],
            "player": claim.player,
            "valid": claim.valid,
            "words": credit(claim),
        }
        for claim in board.scoring_claims
    ]
    return {
        "words": board.words.to_dict(),
        "setup": board.setup.model_dump(),
        "scores": [{"name": name, "points": points} for name, points in state.scores.items()],
        "claims": claims,
        "last_claim": board.claims[-1].id if board.claims else None,
        "over": state.over,
        "result": result(board) if state.over else None,
        "notes": trouble_lines(board),
        "sound": sound and {"id": f"{sound.name} {sound.occasion}", "notes": sound.notes, "rest": REST_SECONDS},
    }


def describe_recap(record: GameRecord) -> dict[str, Any]:
    """`faces` says how to draw each card that the recap names."""
    cards = cards_of(record.layout).union(*(cards_of(step.layout) for step in record.steps))
    return {**recap(record), "faces": {str(seen): describe_face(seen) for seen in map(record.seen, cards)}}
