"""What the page is told of the players, a game's turns and its recap."""

from setsight.match.host import Host
from setsight.match.log import Log
from setsight.match.recap import recap
from setsight.panel.score_wording import claim_words, kind_words, question_words, result, trouble_lines
from setsight.panel.sounds import REST_SECONDS, sound_of
from setsight.panel.wording import duration
from setsight.table.game import cards_of
from setsight.table.state import TableState
from setsight.web import messages
from setsight.web.describe import describe_face


def describe_match(state: TableState) -> messages.Match:
    sound = sound_of(state)
    return {
        "words": state.game.words,
        "scores": [{"name": name, "points": points} for name, points in state.scores.items()],
        "over": state.end_is_known,
        "result": result(state.game) if state.end_is_known else None,
        "notes": trouble_lines(state),
        "sound": {"id": f"{sound.name} {sound.occasion}", "notes": sound.notes, "rest": REST_SECONDS}
        if sound
        else None,
    }


def describe_host(host: Host, state: TableState) -> messages.Host:
    log, setup = host.log, host.setup
    ids = {name: player for player, name in log.game.names.items()}
    unanswered = [earlier.key for earlier in host.earlier.values() if earlier.game.questions]
    return {
        "setup": setup,
        "ids": [ids.get(player.name) for player in setup.people],
        "setup_waits": setup != log.game.setup,
        "turns": describe_turns(log, scores_hidden=None in state.scores.values()),
        "unanswered": unanswered[-1] if unanswered else None,
    }


def describe_turns(log: Log, scores_hidden: bool = False) -> messages.Turns:
    """A list that named every taker would give hidden scores away."""
    game, (undo, redo) = log.game, log.undo_and_redo
    questions = game.questions
    claims: list[messages.Claim] = [
        {
            "id": claim.id,
            "cards": [describe_face(game.seen(card)) for card in claim.likely_cards],
            "valid": claim.valid,
            "player": claim.player,
            "words": claim_words(game, claim),
            "listed": kind_words(claim) if scores_hidden else claim_words(game, claim),
            "question": question_words(claim) if claim in questions else None,
            "time": "" if claim.seconds is None else duration(claim.seconds),
        }
        for claim in game.claims
    ]
    players: list[messages.Seated] = [{"id": player, "name": game.names[player]} for player in game.players]
    return {"key": log.key, "players": players, "claims": claims, "undo": undo, "redo": redo}


def describe_recap(log: Log, editable: bool) -> messages.Game:
    game = log.game
    cards = cards_of(game.layout).union(*(cards_of(step.layout) for step in game.steps))
    faces = {str(seen): describe_face(seen) for seen in map(game.seen, cards)}
    return {**recap(game), "faces": faces, "turns": describe_turns(log), "editable": editable}
