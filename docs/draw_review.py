"""Takes review.jpg, a screenshot of the review page on a drawn deck: python -m docs.draw_review"""

import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from benchmarks.strange_decks import DECKS, nine_by_nine, photo_of
from setsight import Reader
from setsight.dataset.store import Store
from setsight.teach.collection import CropCollector, NoCardThereError
from setsight.teach.labelling import Labelling
from setsight.vision.classifier import Classifier
from setsight.vision.medium import PHOTOS
from setsight.web.review.serve import review
from tests.web.chromium import chromium

SKIN, WORDS = DECKS["hearts"]
NAMED_CARDS = 6


def partly_labelled(folder: Path) -> Labelling:
    """Nine photos of nine cards, with a few of the last one's named."""
    rng, store, labels = np.random.default_rng(0), Store(folder), {}
    collector = CropCollector(store, Reader(), PHOTOS)
    for number, cards in enumerate(nine_by_nine(rng), 1):
        name, scene = f"photo-{number}.jpg", photo_of(cards, SKIN, rng)
        collector.take(name, scene.picture, scene.picture.shape[1::-1])
    for drawn in scene.cards[:NAMED_CARDS]:
        with suppress(NoCardThereError):
            labels[collector.crop_at(name, tuple(drawn.corners.mean(axis=0)))] = WORDS.label(drawn.card)
    lesson = Labelling(store, Classifier("table"))
    lesson.name(labels)
    return lesson


def photograph(link: str) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 768})
        page.goto(link, wait_until="networkidle")
        page.screenshot(path=Path(__file__).with_name("review.jpg"), quality=78)
        page.click("#train")
        expect(page.locator("#finished")).to_be_visible()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        review(partly_labelled(Path(folder)), "127.0.0.1", 0, photograph)


if __name__ == "__main__":
    main()
