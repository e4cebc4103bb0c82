"""How often the phone model solves screenshots of made-up apps that it was not trained on."""

import sys
from collections import Counter, defaultdict
from itertools import product

from harness.scoring.skins import judge, screenshot_of
from setsight import Reader

# Training draws from seeds of three numbers or more, so it never saw these.
SCREENS = 150


def main(model="phone"):
    reader, counts = Reader(model), defaultdict(Counter)
    for quirks, seed in product((False, True), range(SCREENS)):
        skin, shot, selected, picture = screenshot_of(seed, quirks)
        named = all(figure.named for figure in skin.figures)
        kind = f"{'with quirks' if quirks else 'plain'}, {'named' if named else 'unnamed'} shapes"
        counts[kind].update(
            {"screens": 1, **{k: int(v) for k, v in judge(reader.read(picture), shot, selected).items()}}
        )
    for kind, count in sorted(counts.items()):
        print(f"{kind}: " + ", ".join(f"{number} {name}" for name, number in count.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
