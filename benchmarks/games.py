"""Simulated games through the whole loop: is a wrong answer ever shown, and how soon is the right one?

Usage: python -m benchmarks.games [GAMES [FIRST_SEED]]
"""

import sys
from collections import Counter

from harness.scoring.games import play
from setsight import Reader
from setsight.sim.game import SimulatedGame


def main(games: int = 20, first_seed: int = 0) -> None:
    reader, total = Reader(), Counter()
    for seed in range(first_seed, first_seed + games):
        score = play(SimulatedGame(seed).shots(), reader.read)
        total.update(score.counts)
        print(f"game {seed}: {score.counts['frames']} frames, mistakes at {score.mistakes[:8] or 'none'}", flush=True)
    print(", ".join(f"{int(count)} {name.replace('_', ' ')}" for name, count in total.items()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
