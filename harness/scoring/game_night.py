"""Plays an unruly simulated game with players, and scores the credits."""

from collections import Counter

from harness.scoring.referee import Score, Table
from setsight import Card, find_sets
from setsight.config.settings import Setup, TableSettings
from setsight.game.players import LONE_PLAYER, OPPONENT, SIDES, Player
from setsight.match.edits import Edit
from setsight.match.host import Host
from setsight.match.loop import Loop, Taken
from setsight.sim.faults import GameWithFaults
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reader import Read

FOUR = tuple(Player(side, side) for side in SIDES)
SETUPS = {
    "seats": Setup(players=FOUR),
    "junior": Setup(players=FOUR, rules="junior"),
    "opponent": Setup(opponent="hard"),
}
# How long the lone player looks on every other turn. The hard opponent often needs less.
PATIENT_SECONDS = 8


def play(kind: str, seed: int, read: Read) -> Counter[str]:
    session, score, counts = Session(Mode.REFEREE), Score(), Counter[str](games=1)
    host = Host(session, SETUPS[kind])

    def linger(seconds: float) -> bool:
        patient = kind == "opponent" and game.sets_taken % 2 and not session.state.called
        return bool(patient) and seconds < PATIENT_SECONDS

    game = GameWithFaults(seed, linger=linger, hurried=True, rules=host.referee.rules, four_seats=kind != "opponent")
    game.called = lambda: session.state.called
    table = Table(game, game.shots(), session, score)
    for event in Loop(table, read, TableSettings(), session, host=host).run():
        if isinstance(event, Taken):
            score.verdict(event.frame, event.ruling)
            truth = dict(zip(game.claims, takers(game, kind), strict=True)).get(event.ruling.names)
            counts.update(
                sets_credited=event.ruling.valid and event.player == truth,
                wrong_credits=event.player not in (None, truth),
            )
    score.end()
    sets = [claim for claim in zip(game.claims, takers(game, kind), strict=True) if find_sets(claim[0])]
    counts.update(sets=len(sets), opponents_sets=sum(taker == OPPONENT for _, taker in sets))
    counts.update(final_score(host, dict(sets[-game.sets_swept :])))
    return counts + score.counts


def takers(game: GameWithFaults, kind: str) -> list[str]:
    return [OPPONENT if side is None else LONE_PLAYER if kind == "opponent" else side for side in game.takers]


def final_score(host: Host, takers: dict[frozenset[Card], str]) -> Counter[str]:
    """Before and after each question is answered truthfully. `takers` has the game's true sets."""
    game, truth = host.game, Counter(takers.values())
    ids = dict(zip(game.setup.names, game.players, strict=True))
    unruled = {cards: taker for cards, taker in takers.items() if cards not in {one.names for one in game.tally.sets}}
    for claim in game.questions:
        shown = frozenset(claim.cards)
        meant = next((cards for cards in unruled if 2 * len(cards & shown) > len(shown)), None)
        taker = takers.get(shown) if claim.valid else unruled.pop(meant, None)
        host.edit(game.key, Edit(action="credit" if taker else "remove", id=claim.id, player=ids.get(taker)))
    return Counter(
        questions=len(game.questions),
        ended=int(game.over),
        right_scores=int(Counter(game.scores) == truth),
        right_once_answered=int(Counter(host.game.scores) == truth),
    )
