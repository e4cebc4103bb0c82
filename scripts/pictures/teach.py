"""Takes teach.jpg and teach-play.jpg, by following the guide with a drawn deck."""

import numpy as np
from playwright.sync_api import Page, expect

from harness.hearts import SKIN, file_of
from harness.strange_decks import by_the_dozen, photo_of
from harness.web.teaching import choose_files, enter, name_until_enough, shown, true_labels
from scripts.pictures.browser import phone_over, save, screen_of, tap
from setsight.sim.scene import Scene


def teach(page: Page, link: str, scenes: list[Scene]) -> None:
    tap(page, "Use this device's camera")
    expect(page.locator("#offer")).to_be_visible()
    offer = screen_of(page)
    tap(page, "Decks")
    tap(page, "Teach a new deck")
    page.fill("#new-deck-name", "hearts")
    tap(page, "Start")
    tap(page, "Add the cards under the camera")
    expect(page.locator("#picture-list li")).to_have_count(1)
    choose_files(page, "Choose pictures", *(file_of(f"{at}.jpg", one.picture) for at, one in enumerate(scenes[1:])))
    expect(page.locator("#picture-list li")).to_have_count(len(scenes))
    pictures = screen_of(page, "#add-table")

    tap(page, "Name cards")
    labels = true_labels(link, scenes)
    enter(page, labels[shown(page)])
    save("teach.jpg", offer, pictures, screen_of(page, "body"))
    name_until_enough(page, labels)
    cards = screen_of(page, ":has(> #label-grid)")

    tap(page, "Play")
    expect(page.locator("#stage .lit")).to_have_count(3)
    playing = screen_of(page, "body")
    tap(page, "Decks")
    save("teach-play.jpg", cards, playing, screen_of(page))


def main() -> None:
    rng = np.random.default_rng(3)
    scenes = [photo_of(cards, SKIN, rng, surfaces=["wood"]) for cards in by_the_dozen(rng)]
    with phone_over(scenes[0].picture) as (page, link):
        teach(page, link, scenes)


if __name__ == "__main__":
    main()
