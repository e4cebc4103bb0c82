"""Drawn photos of decks that the shipped model was not taught. Does it claim nothing, and advise teaching?

Usage: python -m benchmarks.untaught
"""

from harness.scoring.untaught import SKINS, measure
from setsight import Reader

COLUMNS = ("photos", "claims", "sure_cards", "advised")


def main() -> None:
    reader = Reader()
    print(f"{'':22}" + "".join(f"{column:>12}" for column in COLUMNS))
    for name, skin in SKINS.items():
        counts = measure(reader, skin)
        print(f"{name:22}" + "".join(f"{counts[column]:12}" for column in COLUMNS))


if __name__ == "__main__":
    main()
