"""CPU time and peak memory of the mathematics commands, and the numpy simulation against plain Python.

Usage: python -m benchmarks.maths_speed
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

from setsight.game import DECK
from setsight.game.notation import PUZZLE
from setsight.game.solver import THIRD

DEALS = 1_000_000
DIGITS = [card.digits for card in DECK]


def by_rule(rng: random.Random) -> int:
    """The loop that one writes first: test each triple, attribute by attribute."""
    triples = combinations(rng.sample(DIGITS, 12), 3)
    return sum(all((x + y + z) % 3 == 0 for x, y, z in zip(a, b, c, strict=True)) for a, b, c in triples)


def by_lookup(rng: random.Random) -> int:
    """The quickest plain loop over all triples that we know: one lookup for each."""
    return len([c for a, b, c in combinations(rng.sample(range(len(DECK)), 12), 3) if THIRD[a][b] == c])


def time_plain(one_deal: Callable[[random.Random], int], deals: int) -> tuple[float, float]:
    """Seconds for a million deals, and the mean number of sets."""
    rng, start = random.Random(0), time.process_time()
    tally = Counter(one_deal(rng) for _ in range(deals))
    return (time.process_time() - start) * DEALS / deals, sum(sets * times for sets, times in tally.items()) / deals


def compare_with_plain_python() -> None:
    from setsight.game.odds import simulate_deals

    start = time.process_time()
    odds = simulate_deals(DEALS, 12, seed=0)
    ours = time.process_time() - start
    print(f"\n{DEALS:,} deals of 12 cards, dealt and counted")
    print(f"{'numpy':44}{ours:7.3f} s, mean {odds.mean.value:.3f} sets", flush=True)
    loops = (
        ("all triples, by lookup", by_lookup, DEALS),
        ("all triples, by the rule (from 5% of them)", by_rule, DEALS // 20),
    )
    for name, one_deal, deals in loops:
        seconds, mean = time_plain(one_deal, deals)
        print(f"{name:44}{seconds:7.3f} s, mean {mean:.3f} sets: {seconds / ours:.0f} times as long", flush=True)


def time_command(name: str, *arguments: str) -> None:
    """A whole process, start-up included."""
    with subprocess.Popen(
        [sys.executable, "-m", "setsight", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    print(f"{name:44}{usage.ru_utime + usage.ru_stime:7.2f} s {usage.ru_maxrss / 1024:5.0f} MB", flush=True)


def main() -> None:
    # First, and before numpy is loaded, because a child's peak memory starts from its parent's.
    rng, names = random.Random(0), [PUZZLE.write(card) for card in DECK]
    with tempfile.TemporaryDirectory() as folder:
        puzzle = Path(folder) / "puzzle.txt"
        for boards in (100_000, 1_000_000):
            with puzzle.open("w") as file:
                file.writelines(" ".join(rng.sample(names, 12)) + "\n" for _ in range(boards))
            time_command(f"count, {boards:,} boards", "count", str(puzzle))
    for command in (
        "reach --table",
        "reach 987654321 2 3 5 7 9 J K",
        "stats",
        "stats --deals 10000000 --games 1000000",
        "stats --deals 100000 --games 0 --cards 81",
    ):
        time_command(command, *command.split())
    compare_with_plain_python()


if __name__ == "__main__":
    main()
