"""The tidy real photos, made far too dark and far too bright. Does the reader claim anything false, and say why not?

Usage: python -m benchmarks.light DATA
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.alterations import BRIGHTNESSES, Photo
from benchmarks.photos import is_absent, labelled_photos
from benchmarks.steadiness import COLUMNS, Scorer
from setsight import Reader
from setsight.vision.geometry import stack
from setsight.vision.reading import Doubt
from setsight.vision.wording import main_doubts

REASONS = (Doubt.DARK, Doubt.OVER_EXPOSED)


def measure(reader: Reader, data: Path) -> dict[str, Counter[str]]:
    scorer = Scorer(data)
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for pixels, labels in labelled_photos(data):
        for name, alter in BRIGHTNESSES.items():
            photo = alter(Photo(pixels, labels, stack([])), np.random.default_rng(0))
            reading = reader.read(photo.pixels)
            rows[name].update(scorer.counts(photo, reading))
            rows[name].update(main_doubts(reading).keys())
    return rows


def main(data: Path) -> None:
    if is_absent(data):
        return
    print(f"{'':16}" + "".join(f"{column:>14}" for column in (*COLUMNS, *REASONS)))
    for name, counts in measure(Reader(), data).items():
        print(f"{name:16}" + "".join(f"{counts[column]:14}" for column in (*COLUMNS, *REASONS)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
