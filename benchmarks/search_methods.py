"""Testing all triples against looking up each pair's missing card, which is the product's search.

Usage: python -m benchmarks.search_methods [PLOT.png]
"""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from setsight.game import DECK
from setsight.game.solver import THIRD, search

SIZES = range(3, 22)
TABLES, REPEATS = 2000, 7


def triples(indices: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """With the same table of third cards as the product, so that only the method differs."""
    for (i, a), (j, b), (k, c) in combinations(enumerate(indices), 3):
        if THIRD[a][b] == c and a != b:
            yield i, j, k


METHODS = {"triples": triples, "missing card": search}
GOALS = {"First set": lambda sets: next(sets, None), "All sets": list}


def microseconds(goal: Callable, tables: list[list[int]]) -> dict[str, float]:
    """CPU time for a table. The methods take turns, and the best pass of each counts."""
    best = dict.fromkeys(METHODS, float("inf"))
    for _ in range(REPEATS):
        answers = []
        for name, method in METHODS.items():
            start = time.process_time()
            answers.append([goal(method(table)) for table in tables])
            best[name] = min(best[name], 1e6 * (time.process_time() - start) / len(tables))
        if answers[0] != answers[1]:
            sys.exit("the methods disagree")
    return best


def plot(times: dict[str, list[dict[str, float]]], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for chart, (goal, rows) in zip(figure.subplots(1, 2), times.items(), strict=True):
        for method in METHODS:
            chart.plot(SIZES, [row[method] for row in rows], marker="o", markersize=3, label=method)
        chart.set(title=goal, xlabel="Cards", ylabel="CPU time for a table, µs", xticks=SIZES[::3], ylim=(0, None))
        chart.spines[["top", "right"]].set_visible(False)
        chart.legend(frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    rng = random.Random(0)
    times = {goal: [] for goal in GOALS}
    print("Microseconds for a table:", "; ".join(f"{goal} by {' and '.join(METHODS)}" for goal in GOALS))
    for size in SIZES:
        tables = [rng.sample(range(len(DECK)), size) for _ in range(TABLES)]
        for name, goal in GOALS.items():
            times[name].append(microseconds(goal, tables))
        print(f"{size:2} cards", *(f"{value:8.1f}" for rows in times.values() for value in rows[-1].values()))
    if len(sys.argv) > 1:
        plot(times, sys.argv[1])


if __name__ == "__main__":
    main()
