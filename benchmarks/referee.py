"""Unruly simulated games through the whole loop: is each claim judged, rightly, and nothing else?

The players take cards one by one, deal before the table settles, rearrange cards, rest their hands, bump the camera and
clear the table. A verdict counts if it comes before the next claim is complete.

Usage: python -m benchmarks.referee [GAMES [FIRST_SEED]]
"""

import sys
from collections import Counter
from itertools import dropwhile

from harness.scoring.referee import Score, play, summary
from setsight import Reader
from setsight.sim.faults import GameWithFaults
from setsight.vision.reader import Read

# One game in so many is joined after its third set.
LATE_START_EVERY = 5


def play_seed(seed: int, read: Read) -> Score:
    game = GameWithFaults(seed, hurried=True)
    late = seed % LATE_START_EVERY == LATE_START_EVERY - 1
    score = play(game, dropwhile(lambda _: late and not (game.sets_taken == 3 and game.thinking), game.shots()), read)
    score.counts.update(game.happenings, joined_in_mid_game=late)
    return score


def main(games: int = 50, first_seed: int = 1000) -> None:
    reader, total = Reader(), Counter[str]()
    for seed in range(first_seed, first_seed + games):
        score = play_seed(seed, reader.read)
        total.update(score.counts)
        print(f"game {seed}: {score.counts['claims']} claims, mistakes at {score.mistakes[:8] or 'none'}", flush=True)
    print(summary(total))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
