"""Real photos shaken as by a hand, through the loop: how soon is the board right, and does its answer hold?

Each drifts by 15 pixels and a degree a frame, for 5 seconds. A photo with no sure board at rest is left out.

Usage: python -m benchmarks.handheld DATA [SEED]
"""

import sys
from collections import Counter
from pathlib import Path

from harness.photos import is_absent, labelled_photos
from harness.scoring.handheld import shake
from setsight import Reader


def main(data: Path, seed: int = 0) -> None:
    if is_absent(data):
        return
    reader, total = Reader(), Counter[str]()
    for number, (pixels, labels) in enumerate(labelled_photos(data)):
        total.update(counts := shake(pixels, reader.read, 100 * seed + number))
        if counts["photos"] and +counts != Counter(photos=1, right_within_a_second=1):
            print(labels["file"], dict(counts), flush=True)
    print(", ".join(f"{count} {name.replace('_', ' ')}" for name, count in total.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
