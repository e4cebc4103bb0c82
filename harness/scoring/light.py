"""Scores the tidy real photos, made far too dark and far too bright."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from harness.alterations import BRIGHTNESSES, Photo
from harness.photos import labelled_photos
from harness.scoring.photos import Scorer
from setsight import Reader
from setsight.vision.geometry import stack
from setsight.vision.wording import main_doubts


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
