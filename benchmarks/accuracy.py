"""Accuracy on the real photos and altered copies, and on drawn tables; and whether confidence can be believed.

Usage: python -m benchmarks.accuracy DATA
"""

import runpy
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks import drawn
from benchmarks.photos import ALTERATIONS, labelled_photos
from setsight import Reader
from setsight.sim.scene import deal, draw_scene
from setsight_training.examples import random_setting

COLUMNS = ("cards", "right", "boards", "solved", "ghosts", "sure_wrong", "unsure_right", "false_claims")
DRAWN_TABLES = 400
# Not a seed that the shipped model was trained with.
SEED = 99


def print_counts(rows: dict[str, Counter[str]], columns: tuple[str, ...]) -> None:
    print(f"\n{'':20}" + "".join(f"{column:>14}" for column in columns))
    for name, counts in rows.items():
        print(f"{name:20}" + "".join(f"{counts[column]:14}" for column in columns))


def print_calibration(outcomes: list[tuple[float, bool]]) -> None:
    confidences, right = np.array(outcomes).T
    for low, high in pairwise((0, 0.7, 0.9, 0.99, 1.001)):
        if (band := (confidences >= low) & (confidences < high)).any():
            said, was = confidences[band].mean(), right[band].mean()
            print(f"confidence from {low:<5}{band.sum():6} cards, {said:7.2%} on average, {was:7.2%} right")


def real_photos(reader: Reader, data: Path) -> None:
    score = runpy.run_path(str(data.parent / "tools/score.py"))
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    outcomes = []
    for original in labelled_photos(data):
        for name, alter in ALTERATIONS.items():
            picture, labels = alter(*original)
            reading = reader.read(picture)
            result = reading.to_dict()
            rows[name].update(score["judge"](labels, result)[0])
            marks = labels["cards"] + labels["ignore"]
            matched = score["match"]([(x * reading.width, y * reading.height) for x, y, *_ in marks], result["cards"])
            for position, seen in enumerate(reading.cards):
                truth = marks[matched[position]][2:] if position in matched else ["no card"]
                outcomes += [(seen.confidence, str(seen) == words) for words in truth]
    print_counts(rows, COLUMNS)
    print_calibration(outcomes)


def drawn_tables(reader: Reader) -> None:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for number in range(DRAWN_TABLES):
        rng = np.random.default_rng((SEED, number))
        setting = random_setting(rng)
        scene = draw_scene(deal(12, rng), setting, rng)
        counts = drawn.judge(scene, reader.read(scene.picture))
        for row in ("drawn: all", f"drawn: {setting.surface}"):
            rows[row].update(counts)
    print_counts(dict(sorted(rows.items())), tuple(column for column in COLUMNS if column != "solved"))


def main(data: Path) -> None:
    reader = Reader()
    drawn_tables(reader)
    if data.is_dir():
        real_photos(reader, data)
    else:
        print(f"Skipped the real photos: {data} is not here.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
