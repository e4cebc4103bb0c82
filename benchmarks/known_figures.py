"""Reproduces the known figures of SET, 24 and 36, and exits with 1 if one differs.

Usage: python -m benchmarks.known_figures
"""

import sys
from collections import Counter

from harness.scoring.known_figures import (
    DEALS,
    GAMES,
    exact_reach_figures,
    exact_set_figures,
    simulated_figures,
)


def main() -> None:
    verdicts = Counter()
    for name, ours, known in (*exact_set_figures(), *exact_reach_figures()):
        verdict = "exact" if ours == known else "DIFFERS"
        verdicts[verdict] += 1
        print(f"{name:44}{ours!s:40}{verdict}{'' if ours == known else f' from {known}'}")
    print(f"\nSimulated: {DEALS:,} deals, {GAMES:,} games. Percentages: ours [95% interval], known.")
    for figure in simulated_figures(DEALS, GAMES):
        verdicts[figure.verdict] += 1
        ours = f"{100 * figure.ours.value:6.3f} [{100 * figure.ours.low:6.3f}, {100 * figure.ours.high:6.3f}]"
        print(f"{figure.name:44}{ours:28}{figure.known:12}{figure.verdict}")
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    sys.exit(bool(verdicts["DIFFERS"]))


if __name__ == "__main__":
    main()
