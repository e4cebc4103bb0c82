"""Takes the pictures of the page in game-night.md, in the system's Chromium: python -m scripts.pictures.game_night"""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from harness.web.chromium import PHONE, chromium
from harness.web.night import Night
from scripts.pictures import IMAGES
from setsight import Reader

GAP = 16


def at_rest(page: Page) -> bytes:
    page.wait_for_timeout(700)  # Colours and the mark of a tap fade.
    return page.screenshot()


def screens(page: Page, night: Night) -> Iterator[bytes]:
    page.goto(night.url)
    night.wait()  # The last frame may have gone stale while the browser started.
    page.on("dialog", lambda question: question.accept())
    expect(page.locator("#answer")).to_have_text("No cards")
    page.locator("[data-mode=referee]").tap()
    page.locator("#open-setup").tap()
    page.locator("#add-player").tap()
    for number, (name, seat) in enumerate([("Ann", "left"), ("Ben", "right"), ("Gran", "")], 1):
        page.get_by_label(f"Player {number}").fill(name)
        page.get_by_label(f"Seat {number}").select_option(seat)
    page.locator("[name=rules]").select_option("junior")
    yield at_rest(page)
    page.get_by_role("button", name="Save", exact=True).tap()
    expect(page.locator("#names li")).to_have_count(3)
    night.wait()
    night.deal(9)
    for side in ("left", "right", "top"):
        night.turn(side)
    expect(page.locator("#question-words")).to_have_text("Who took it?")
    yield at_rest(page)
    page.locator("#answers button").last.tap()
    page.locator("#turns li button").last.tap()
    yield at_rest(page)
    page.locator("#turn").get_by_role("button", name="Cancel").tap()
    sides = cycle(["left", "left", "right"])
    while night.sets or night.deck:
        night.turn(next(sides))
    night.wait(8)
    expect(page.locator("#result")).to_be_visible()
    expect(page.locator("#notice")).to_be_hidden()
    page.evaluate("scrollTo(0, 0)")
    yield at_rest(page)
    page.locator("#to-recap").tap()
    page.locator("#later-step").tap()
    page.evaluate("scrollTo(0, 0)")
    yield at_rest(page)
    page.locator("#kinds-chart").scroll_into_view_if_needed()
    yield at_rest(page)
    page.get_by_role("link", name="Games", exact=True).tap()
    expect(page.locator("#game-list li")).to_have_count(1)
    yield at_rest(page)


def save(name: str, shots: list[Image.Image]) -> None:
    width, height = shots[0].size
    sheet = Image.new("RGB", (len(shots) * (width + GAP) - GAP, height), "white")
    for number, shot in enumerate(shots):
        sheet.paste(shot, (number * (width + GAP), 0))
    sheet.save(IMAGES / name, quality=88)


def main(folder: Path) -> None:
    expect.set_options(timeout=60_000)
    with closing(Night(Reader().read, folder / "games.db")) as night, chromium() as browser:
        shots = [Image.open(io.BytesIO(shot)) for shot in screens(browser.new_page(**PHONE), night)]
    save("game-night.jpg", shots[:4])
    save("game-night-recap.jpg", shots[4:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["STATE_DIRECTORY"] = state
        main(Path(state))
