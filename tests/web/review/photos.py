"""Photos of a drawn deck, and an owner who answers the page truthfully about them."""

from functools import cache

import cv2
import numpy as np
from playwright.sync_api import expect

from benchmarks.strange_decks import APP, photo_of
from setsight.game import DECK
from setsight.sim.screenshot import draw_screenshot
from tests.web.review.reviewing import SKIN, THIRD_OF_A_DECK, WORDS
from tests.web.served import ask

_SHUFFLED = [THIRD_OF_A_DECK[index] for index in np.random.default_rng(0).permutation(27)]
HANDS = {"1.jpg": _SHUFFLED[:9], "2.jpg": _SHUFFLED[9:18], "3.jpg": _SHUFFLED[18:], "fresh.jpg": DECK[1::9]}
HANDS["crowded.jpg"] = THIRD_OF_A_DECK


@cache
def scene(name):
    return photo_of(HANDS[name], SKIN, np.random.default_rng(list(HANDS).index(name)), surfaces=["dark"])


def file_of(name, pixels=None):
    """As Playwright takes one."""
    content = cv2.imencode(name[-4:], scene(name).picture if pixels is None else pixels)[1].tobytes()
    return {"name": name, "mimeType": "image/jpeg", "buffer": content}


def screenshot():
    return file_of("screenshot.png", draw_screenshot(DECK[:12], APP[0], np.random.default_rng(0)).picture)


def true_labels(link, scenes=None):
    """By the id of each crop that the page has. `scenes` are by file name."""
    labels = {}
    for picture in ask(link, "/api/pictures").json["pictures"]:
        for card in () if picture["dropped"] else picture["cards"]:
            middle = np.mean(card["corners"], axis=0) * picture["size"]
            cards = (scenes[picture["name"]] if scenes else scene(picture["name"])).cards
            drawn = min(cards, key=lambda one: np.linalg.norm(one.corners.mean(axis=0) - middle))
            labels[card["id"]] = WORDS.label(drawn.card)
    return labels


def choose_files(page, button, *files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).tap()
    chooser.value.set_files(list(files))


def shown(page):
    return page.get_attribute("#crop", "src").rpartition("/")[2]


def enter(page, label):
    """By touch: a word that is on offer is tapped, and any other is typed."""
    for title, word in zip(("Number", "Colour", "Fill", "Shape"), map(str, label), strict=True):
        row = page.get_by_role("group", name=title)
        if not (offered := row.locator(f'button[value="{word}"]')).count():
            row.get_by_role("textbox").fill(word)
        elif offered.get_attribute("aria-pressed") == "false":
            offered.tap()


def name_until_enough(page, labels, most=12):
    for given in range(int(page.inner_text("#given")) + 1, most + 1):
        enter(page, labels[shown(page)])
        page.tap("#confirm")
        expect(page.locator("#given")).to_have_text(str(given))
        if "enough" in page.inner_text("#hint"):
            return
    raise AssertionError(page.inner_text("#hint"))
