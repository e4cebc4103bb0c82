"""What learning from one table's corrections does for the next tables in that light, and for tables in other lights.

Each simulated evening has its own inks, light and camera, and a card of its first table is misread. The method's
numbers were chosen on other such evenings.

Usage: python -m benchmarks.corrections DATA [EVENINGS]
"""

import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np

from harness.alterations import Photo
from harness.corrections import learned_from, misread
from harness.photos import is_absent, labelled_photos
from harness.scoring.drawn import judge, match
from harness.scoring.photos import Scorer
from setsight import Reader
from setsight.game.words import STANDARD_WORDS
from setsight.sim import camera
from setsight.sim.deck import STANDARD
from setsight.sim.scene import Setting, deal, draw_scene
from setsight.vision.geometry import contains, stack

EVENINGS, LATER_TABLES = 40, 3
COLUMNS = ("cards", "right", "unsure_right", "sure_wrong", "false_claims")


def evening(seed):
    """Drawn tables of one deck, in one odd light and through one camera. Seeds from 1000 chose the settings."""
    rng = np.random.default_rng((seed, 0))
    inks = {name: tuple(np.clip(ink + rng.normal(0, 18, 3), 0, 255).tolist()) for name, ink in STANDARD.inks.items()}
    width, surface = int(rng.uniform(560, 900)), str(rng.choice(["wood", "plain", "dark", "carpet"]))
    setting = Setting((width, width * 3 // 4), replace(STANDARD.varied(rng), inks=inks), surface, harshness=0.2)
    gains, leak = np.exp(rng.normal(0, 0.3, 3)), rng.uniform(0, 0.5)
    mixing = (gains / gains.max())[:, None] * ((1 - leak) * np.eye(3) + leak * rng.dirichlet((1, 1, 1), 3))
    unbalanced = rng.random() < 0.3
    while True:
        scene = draw_scene(deal(12, rng), replace(setting, turn=rng.uniform(-20, 20)), rng)
        same = np.random.default_rng((seed, 1))
        picture = camera.unbalance(scene.picture, same) if unbalanced else cv2.transform(scene.picture, mixing)
        yield replace(scene, picture=camera.degrade(camera.make_vivid(picture, same), same, 0.8))


def print_rows(title, rows, columns=COLUMNS):
    print(f"\n{title:42}" + "".join(f"{column:>14}" for column in columns))
    for name, counts in rows.items():
        print(f"{name:42}" + "".join(f"{counts[column]:14}" for column in columns), flush=True)


def drawn(shipped, wanted):
    """Only evenings on whose first table a card is misread."""
    rows, seeds, evenings = defaultdict(Counter), count(), 0
    while evenings < wanted:
        first = next(tables := evening(next(seeds)))
        reading = shipped.read(first.picture)
        wrong = misread(reading, [None if at is None else first.cards[at].card for at in match(first, reading)])
        if not wrong:
            continue
        evenings += 1
        readers = {
            "shipped": shipped,
            "every misread card corrected": learned_from(first.picture, reading, wrong),
            "only one corrected": learned_from(first.picture, reading, dict(islice(wrong.items(), 1))),
        }
        for scene in islice(tables, LATER_TABLES):
            for name, reader in readers.items():
                rows[name].update(judge(scene, (reader or shipped).read(scene.picture)))
    print_rows(f"Later tables of {wanted} drawn evenings", rows)


def real(shipped, data):
    photos = {labels["file"]: (pixels, labels) for pixels, labels in labelled_photos(data, "light")}
    pixels, labels = photos["mayhewsw-set5.jpg"]
    reading, points = shipped.read(pixels), np.array([mark[:2] for mark in labels["cards"]]) * pixels.shape[1::-1]
    cards = [STANDARD_WORDS.card(STANDARD_WORDS.parse(mark[2])) for mark in labels["cards"]]
    under = contains(stack([seen.corners for seen in reading.cards]), points)
    wrong = misread(reading, [cards[row.argmax()] if row.any() else None for row in under])
    start = time.process_time()
    learned = learned_from(pixels, reading, wrong)
    print(
        f"Kept and learned {len(wrong)} corrections of mayhewsw-set5.jpg in {time.process_time() - start:.1f} s of CPU"
    )
    rows, scorer = defaultdict(Counter), Scorer(data)
    groups = {name: [photos[name]] for name in ("mayhewsw-set5.jpg", "mayhewsw-set17.jpg")}
    for group, some in (groups | {"tables": labelled_photos(data)}).items():
        for pixels, labels in some:
            for name, reader in (("shipped", shipped), ("learned", learned)):
                rows[f"{group}, {name}"].update(scorer.counts(Photo(pixels, labels, stack([])), reader.read(pixels)))
    print_rows("Real photos", rows, (*COLUMNS, "solved"))


def main(data, evenings=EVENINGS):
    if not is_absent(Path(data)):
        real(Reader(), Path(data))
    drawn(Reader(), int(evenings))


if __name__ == "__main__":
    main(*sys.argv[1:])
