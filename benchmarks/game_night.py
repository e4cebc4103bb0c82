"""Unruly simulated games with players: is each set credited to the right one, and is the final score right?

They are the games of `benchmarks.referee`, in referee mode. Some tables are harsh, with deep shadows or a stone as pale
as the cards. The opponent plays at random, so its games vary from run to run.

Usage: python -m benchmarks.game_night [seats|junior|opponent [GAMES [FIRST_SEED]]]
"""

import sys
from collections import Counter

from harness.scoring.game_night import play
from harness.scoring.referee import summary
from setsight import Reader

GAMES = {"seats": 50, "junior": 20, "opponent": 20}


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
