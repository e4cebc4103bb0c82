"""Takes the pictures of teach.md, by teaching a drawn deck at a phone's size: python -m scripts.pictures.teach"""

import io
import os
import tempfile
from contextlib import closing

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import Page, expect

from harness.hearts import SKIN
from harness.strange_decks import by_the_dozen, photo_of
from harness.web.chromium import PHONE, chromium
from harness.web.teaching import Home, enter, name_until_enough, shown, true_labels
from scripts.pictures import IMAGES
from setsight.sim.scene import deal

SCREEN = {"width": 390, "height": 760}


def screen_of(page: Page) -> Image.Image:
    page.wait_for_timeout(1500)
    return ImageOps.expand(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), 2, "#8a8494")


def save(name: str, *screens: Image.Image) -> None:
    pitch = screens[0].width + 30
    sheet = Image.new("RGB", (pitch * len(screens) - 30, screens[0].height), "white")
    for place, screen in enumerate(screens):
        sheet.paste(screen, (place * pitch, 0))
    sheet.save(IMAGES / name, quality=76)


def teach(page: Page, home: Home) -> None:
    rng = np.random.default_rng(3)
    scenes = [photo_of(cards, SKIN, rng, surfaces=["wood"]) for cards in by_the_dozen(rng)]
    home.film(scenes[0].picture)
    expect(page.locator("#offer")).to_be_visible()
    offer = screen_of(page)
    page.tap("#offer button")
    page.fill("#new-deck-name", "hearts")
    page.keyboard.press("Enter")
    for count, scene in enumerate(scenes[1:], 1):
        expect(page.locator("#picture-list li")).to_have_count(count)
        home.film(scene.picture)
        if count == len(scenes) - 1:
            page.evaluate("scrollTo(0, 120)")
            pictures = screen_of(page)
        page.tap("#add-table")
    expect(page.locator("#picture-list li")).to_have_count(len(scenes))

    page.get_by_role("link", name="Name cards").tap()
    labels = true_labels(home.link, scenes)
    enter(page, labels[shown(page)])
    page.evaluate("scrollTo(0, 0)")
    save("teach.jpg", offer, pictures, screen_of(page))
    name_until_enough(page, labels)
    page.evaluate("scrollTo(0, document.querySelector('#label-grid').parentElement.offsetTop - 10)")
    cards = screen_of(page)

    page.tap("#teach-play")
    expect(page.locator("#live")).to_be_visible()
    home.film(photo_of(deal(12, rng), SKIN, rng, ["wood"]).picture)
    expect(page.locator("#stage .lit")).to_have_count(3)
    playing = screen_of(page)
    page.get_by_role("link", name="Decks").tap()
    save("teach-play.jpg", cards, playing, screen_of(page))


def main() -> None:
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"XDG_DATA_HOME": folder, "STATE_DIRECTORY": folder}
        with closing(Home()) as home, chromium() as browser:
            page = browser.new_page(**PHONE | {"viewport": SCREEN}, device_scale_factor=1.25)
            page.goto(home.link)
            teach(page, home)


if __name__ == "__main__":
    main()
