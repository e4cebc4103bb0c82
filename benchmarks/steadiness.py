"""The real photos as taken and made worse: what is still read right, and whether doubt grows as it should.

A random alteration is made with three seeds. Each takes the cards' sizes and places from a reading of the unaltered
photo. A card that the frame cuts is meant to be unsure, so it is left out of the cards right, and counts in all else.

Usage: python -m benchmarks.steadiness DATA [SEED...]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from harness.alterations import ALTERATIONS, CLEAN, Photo
from harness.photos import is_absent, labelled_photos
from harness.scoring.photos import COLUMNS, Scorer
from setsight import Reader
from setsight.vision.geometry import stack

ALTERED = "all altered"


def altered_photos(reader: Reader, data: Path, seeds: list[int]) -> Iterator[tuple[str, Photo]]:
    for number, (pixels, labels) in enumerate(labelled_photos(data)):
        photo = Photo(pixels, labels, stack([seen.corners for seen in reader.read(pixels).cards]))
        for kind, (name, alter) in enumerate(ALTERATIONS.items()):
            for seed in seeds:
                rng = np.random.default_rng((seed, number, kind))
                untouched = rng.bit_generator.state
                yield name, alter(photo, rng)
                if rng.bit_generator.state == untouched:
                    break  # Another seed would give the same picture.


def print_counts(title: str, rows: dict[str, Counter[str]]) -> None:
    print(f"\n{title:20}" + "".join(f"{column:>14}" for column in ("share right", *COLUMNS)))
    for name in (*ALTERATIONS, ALTERED):
        counts = rows[name]
        print(f"{name:20}{counts['right'] / counts['cards']:14.2%}" + "".join(f"{counts[c]:14}" for c in COLUMNS))
    rates = [rows[name]["false_claims"] / rows[name]["boards"] for name in ALTERATIONS if name != CLEAN]
    print(f"False claims on {np.mean(rates):.2%} of boards, with each alteration weighed alike")


def print_calibration(outcomes: list[tuple[float, bool]]) -> None:
    print()
    confidences, right = np.array(outcomes).T
    for low, high in pairwise((0, 0.7, 0.9, 0.99, 1.001)):
        if (band := (confidences >= low) & (confidences < high)).any():
            said, was = confidences[band].mean(), right[band].mean()
            print(f"confidence from {low:<5}{band.sum():6} cards, {said:7.2%} on average, {was:7.2%} right")


def main(data: Path, seeds: list[int]) -> None:
    if is_absent(data):
        return
    reader, scorer = Reader(), Scorer(data)
    tables: dict[str, dict[str, Counter[str]]] = {kind: defaultdict(Counter) for kind in ("ordinary", "hard")}
    outcomes = []
    for name, photo in altered_photos(reader, data, seeds):
        reading = reader.read(photo.pixels)
        counts = scorer.counts(photo, reading)
        for row in (name,) if name == CLEAN else (name, ALTERED):
            tables["hard" if scorer.is_hard(photo) else "ordinary"][row].update(counts)
        outcomes += scorer.outcomes(photo, reading)
    for kind, rows in tables.items():
        print_counts(f"{kind} photos", rows)
    print_calibration(outcomes)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(seed) for seed in sys.argv[2:]] or [200, 201, 202])
