import shutil

import cv2
import numpy as np
import pytest

from harness.strange_decks import DECKS, nine_by_nine, photo_of
from setsight.dataset.store import Store
from setsight.teach.collection import CropCollector
from setsight.vision.medium import PHOTOS


@pytest.fixture(scope="session")
def hearts(tmp_path_factory):
    """Nine photos of a deck of hearts, moons and bolts: their folder, a dataset of them, and each crop's card."""
    folder, rng = tmp_path_factory.mktemp("hearts"), np.random.default_rng(1)
    (folder / "photos").mkdir()
    gatherer, truth, lines = CropCollector(Store(folder / "dataset"), PHOTOS), {}, []
    skin, words = DECKS["hearts"]
    for number, cards in enumerate(nine_by_nine(rng)):
        scene = photo_of(cards, skin, rng, surfaces=["dark"])
        cv2.imwrite(str(folder / f"photos/{number}.jpg"), scene.picture)
        gatherer.take(f"{number}.jpg", scene.picture, (1600, 1200))
        for drawn in scene.cards:
            x, y = drawn.corners.mean(axis=0)
            truth[gatherer.crop_at(f"{number}.jpg", (x, y))] = drawn.card
            lines.append(f"{number}.jpg {x:.0f} {y:.0f} {words.label(drawn.card)}\n")
    (folder / "labels.txt").write_text("".join(lines[::7]))
    return folder, truth


@pytest.fixture
def dataset(hearts, tmp_path):
    return shutil.copytree(hearts[0] / "dataset", tmp_path / "dataset")
