"""The referee on real photos, from which three cards are painted out in memory.

It uses the photos with nine cards or more and no overlap. It draws a hand and a bump of the camera, and then takes the
cards at once or one by one. The bare table never shows.

Usage: python -m benchmarks.referee_photos DATA [SEED]
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from harness.photos import Labels, labelled_photos
from harness.scoring.referee import summary
from harness.scoring.referee_photos import play
from setsight import Reader

FEWEST_CARDS = 9


def is_suitable(labels: Labels) -> bool:
    """Enough cards for a layout, and none under another: paint cannot restore what a card hid."""
    return len(labels["cards"]) >= FEWEST_CARDS and "overlap" not in labels["tags"]


def main(data: Path, seed: int = 0) -> None:
    if not (data / "tables").is_dir():
        print(f"skipped: there are no real photos in {data}")
        return
    reader, total = Reader(), Counter[str]()
    for number, (photo, labels) in enumerate(labelled_photos(data)):
        if is_suitable(labels):
            score = play(photo, labels, reader.read, np.random.default_rng([seed, number]))
            total.update(score.counts, photos=1, photos_with_claims=score.counts["claims"] > 0)
            if score.mistakes:
                print(f"{labels['file']}: mistakes at {score.mistakes}", flush=True)
    print(summary(total))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
