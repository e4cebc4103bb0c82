"""What each stage and each doubt rule is worth: the real photos are read with one of them switched off at a time.

The spoilt photos are two copies of each tidy one: one cut by the frame, and one over-exposed. The hidden ones are every
16th try of `hidden_cards`. Two rules gain no board here. The check of sizes is for cards pictured on the box, which the
labels excuse, and the locator's doubt is for half-covered cards, which the tests' real photos have.

Usage: python -m benchmarks.ablation DATA [MODEL]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import hidden_cards
from harness.alterations import ALTERATIONS, Photo
from harness.photos import is_absent, labelled_photos
from harness.scoring.photos import Scorer
from setsight import Reader
from setsight.vision.classifier import card_probabilities
from setsight.vision.geometry import stack
from setsight.vision.reading import Reading


def _each_by_itself(attributes: Any) -> Any:
    chances = card_probabilities(attributes)
    return chances.argmax(axis=1), chances.max(axis=1, initial=0)


# By name, what takes the place of each part of `setsight.vision.photo`.
ABLATIONS = {
    "nothing": {},
    "faint places": {"thresholds.Hidden.CHANCE": 1},
    "leftover faces": {"hidden.leftover_places": lambda faces, cards: cards[:0]},
    "covered gaps": {"hidden.covered_places": lambda points, cards, pyramid: cards[:0]},
    "outlines": {"candidates.trace_outlines": lambda pyramid, quads: (quads, np.zeros(len(quads), bool))},
    "the second crop": {"candidates.with_second_look": lambda pyramid, first, *_: first},
    "the check of sizes": {"thresholds.Filter.TOO_SMALL": 0},
    "the locator's doubt": {"thresholds.Filter.HIDDEN_POWER": 1e9},
    "each card once": {"detections.assign_cards": _each_by_itself},
    "the board's inks": {"detections.with_board_colors": lambda attributes, *_: attributes},
}
SPOILT_BY = ("cut by the frame", "over-exposed")
ONE_TRY_IN = 16


@contextmanager
def switched_off(ablation: str) -> Iterator[None]:
    with ExitStack() as patches:
        for name, stand_in in ABLATIONS[ablation].items():
            patches.enter_context(patch(f"setsight.vision.photo.{name}", stand_in))
        yield


def readings(reader: Reader, photo: Photo) -> Iterator[tuple[str, Reading]]:
    for ablation in ABLATIONS:
        with switched_off(ablation):
            reading = reader.read(photo.pixels)
        yield ablation, reading


def photos(reader: Reader, data: Path) -> Iterator[tuple[str, Photo]]:
    for number, (pixels, labels) in enumerate(labelled_photos(data)):
        photo = Photo(pixels, labels, stack([seen.corners for seen in reader.read(pixels).cards]))
        yield "tables", photo
        yield from (("spoilt", ALTERATIONS[name](photo, np.random.default_rng(number))) for name in SPOILT_BY)
    for pixels, labels in labelled_photos(data, "tables-hard"):
        yield "tables-hard", Photo(pixels, labels, stack([]))


def main(data: Path, model: str = "table") -> None:
    if is_absent(data):
        return
    reader, scorer = Reader(model), Scorer(data)
    counts: dict[str, dict[str, Counter[str]]] = {ablation: defaultdict(Counter) for ablation in ABLATIONS}
    for group, photo in photos(reader, data):
        for ablation, reading in readings(reader, photo):
            counts[ablation][group].update(scorer.counts(photo, reading))
    for one in islice(hidden_cards.tries(reader, data), 0, None, ONE_TRY_IN):
        for ablation, reading in readings(reader, one.photo):
            tried = hidden_cards.judge(one, reading, scorer)
            counts[ablation]["hidden"].update(tried, boards=1, solved=1 - tried["failed"])
    titles = [f"{group} ({count['boards']})" for group, count in counts["nothing"].items()]
    print(f"{'Solved, false claims, ghosts':32}" + "".join(f"{title:>20}" for title in titles))
    for ablation, groups in counts.items():
        cells = (f"{c['solved']:10},{c['false_claims']:4},{c['ghosts']:4}" for c in groups.values())
        print(f"without {ablation:24}" + "".join(cells))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
