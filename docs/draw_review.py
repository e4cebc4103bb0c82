"""Takes the pictures of teach.md, by teaching a drawn deck at a phone's size: python -m docs.draw_review"""

import io
import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import Page, expect

from benchmarks.strange_decks import by_the_dozen, photo_of
from setsight.sim.scene import deal
from tests.web.chromium import PHONE, chromium, started
from tests.web.review.photos import choose_files, enter, file_of, name_until_enough, shown, true_labels
from tests.web.review.reviewing import SKIN

PATIENCE_MS = 600_000
OTHER_NAMES = {"olive": "khaki", "cyan": "teal", "magenta": "pink"}
SCREEN = {"width": 390, "height": 720}


def screen_of(page: Page) -> Image.Image:
    page.wait_for_timeout(1500)
    return ImageOps.expand(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), 2, "#8a8494")


def save(name: str, *screens: Image.Image) -> None:
    pitch = screens[0].width + 30
    sheet = Image.new("RGB", (pitch * len(screens) - 30, screens[0].height), "white")
    for place, screen in enumerate(screens):
        sheet.paste(screen, (place * pitch, 0))
    sheet.save(Path(__file__).with_name(name), quality=76)


def teach(page: Page, link: str) -> None:
    rng = np.random.default_rng(3)
    hands = reversed(by_the_dozen(rng))
    scenes = {f"photo-{n}.jpg": photo_of(cards, SKIN, rng, surfaces=["wood"]) for n, cards in enumerate(hands, 1)}
    choose_files(page, "Choose pictures", *(file_of(name, scene.picture) for name, scene in scenes.items()))
    expect(page.locator("#photo-count")).to_contain_text(f"from {len(scenes)} pictures")
    photos = screen_of(page)

    page.get_by_role("link", name="Name cards").tap()
    labels = true_labels(link, scenes)
    name_until_enough(page, labels)
    naming = screen_of(page)
    label = labels[shown(page)]
    enter(page, label._replace(color=OTHER_NAMES[label.color]))
    page.tap("#confirm")
    save("review.jpg", photos, naming, screen_of(page))
    page.get_by_role("button", name="Cancel").tap()

    page.tap("#train")
    page.wait_for_function("() => done.position > 0.3 && done.max > 100")
    training = screen_of(page)
    expect(page.locator("#model")).to_be_visible()
    result = screen_of(page)
    page.get_by_role("link", name="Try it on a new photo").tap()
    choose_files(page, "Take a photo", file_of("new.jpg", photo_of(deal(12, rng), SKIN, rng, ["plain"]).picture))
    expect(page.locator("#trial-cards")).to_be_visible()
    save("review-model.jpg", training, result, screen_of(page))
    page.tap("#finish")


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        elsewhere = os.environ | {"XDG_DATA_HOME": folder, "HOME": folder, "BROWSER": "true"}
        with started("teach", "hearts", env=elsewhere) as (process, link):
            page = browser.new_page(**PHONE | {"viewport": SCREEN}, device_scale_factor=1.25)
            page.set_default_timeout(PATIENCE_MS)
            page.goto(link)
            teach(page, link)
            process.wait()


if __name__ == "__main__":
    main()
