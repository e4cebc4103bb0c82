"""Accuracy on drawn tables as harsh as those of training.

Usage: python -m benchmarks.accuracy
"""

from collections import Counter, defaultdict

import numpy as np

from harness.scoring import drawn
from setsight import Reader
from setsight.sim.scene import deal, draw_scene
from setsight_training.examples import random_setting

COLUMNS = ("cards", "right", "boards", "ghosts", "sure_wrong", "unsure_right", "false_claims")
TABLES = 400
# Not a seed that the shipped model was trained with.
SEED = 99


def main() -> None:
    reader = Reader()
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for number in range(TABLES):
        rng = np.random.default_rng((SEED, number))
        setting = random_setting(rng)
        scene = draw_scene(deal(12, rng), setting, rng)
        counts = drawn.judge(scene, reader.read(scene.picture))
        for row in ("all", setting.surface):
            rows[row].update(counts)
    print(f"{'':12}" + "".join(f"{column:>14}" for column in COLUMNS))
    for name, counts in sorted(rows.items()):
        print(f"{name:12}" + "".join(f"{counts[column]:14}" for column in COLUMNS))


if __name__ == "__main__":
    main()
