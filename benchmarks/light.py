"""The tidy real photos, made far too dark and far too bright. Does the reader claim anything false, and say why not?

Usage: python -m benchmarks.light DATA
"""

import sys
from pathlib import Path

from harness.photos import is_absent
from harness.scoring.light import measure
from harness.scoring.photos import COLUMNS
from setsight import Reader
from setsight.vision.reading import Doubt

REASONS = (Doubt.DARK, Doubt.OVER_EXPOSED)


def main(data: Path) -> None:
    if is_absent(data):
        return
    print(f"{'':16}" + "".join(f"{column:>14}" for column in (*COLUMNS, *REASONS)))
    for name, counts in measure(Reader(), data).items():
        print(f"{name:16}" + "".join(f"{counts[column]:14}" for column in (*COLUMNS, *REASONS)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
