"""Unruly simulated games with players: is each set credited to the right one, and is the final score right?

They are the games of `benchmarks.referee`, in referee mode. Some tables are harsh, with deep shadows or a stone as pale
as the cards. The opponent plays at random, so its games vary from run to run.

Usage: python -m benchmarks.game_night [seats|junior|opponent [GAMES [FIRST_SEED]]]
"""

import sys
from collections import Counter

from benchmarks.referee import Score, Table, summary
from setsight import Card, Reader, find_sets
from setsight.config.settings import Setup, TableSettings
from setsight.game.players import LONE_PLAYER, OPPONENT, SIDES, Player
from setsight.match.edits import Edit
from setsight.match.host import Host
from setsight.match.loop import Loop, Taken
from setsight.sim.faults import GameWithFaults
from setsight.table.session import Session
from setsight.table.state import Mode
from setsight.vision.reader import Read

GAMES = {"seats": 50, "junior": 20, "opponent": 20}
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


def main(kinds: list[str], games: int | None = None, first_seed: int = 2000) -> None:
    reader = Reader()
    for kind in kinds:
        total = Counter[str]()
        for seed in range(first_seed, first_seed + (games or GAMES[kind])):
            total.update(counts := play(kind, seed, reader.read))
            names = ("sets", "sets_credited", "wrong_credits", "missed", "questions", "ended", "right_once_answered")
            print(f"{kind} {seed}: {', '.join(f'{counts[name]} {name}' for name in names)}", flush=True)
        print(f"{kind}: {total['sets_credited'] / total['sets']:.1%} of sets credited. {summary(total)}")


if __name__ == "__main__":
    main(sys.argv[1:2] or list(GAMES), *map(int, sys.argv[2:]))
