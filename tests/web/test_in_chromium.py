import re
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE, running
from harness.web.served import eventually
from setsight.vision.reading import Doubt, SeenCard
from tests.panel.tables import AIM, FOUND, NONE, UNSURE, WRONG_CLAIM
from tests.web.screens import flaws

MARKUP = "<img src=x onerror=alert(1)>"
BLUE = "canvas => canvas.getContext('2d').getImageData(9, 9, 1, 1).data[2]"
pytestmark = pytest.mark.slow


class Camera:
    def __init__(self, served):
        self.color, self._stop = (90, 140, 60), threading.Event()
        self._thread = threading.Thread(target=self._run, args=[served])
        self._thread.start()

    def _run(self, served):
        while not self._stop.wait(0.2):
            served.film(self.color)

    def close(self):
        self._stop.set()
        self._thread.join()


@pytest.fixture
def camera(served):
    served.show(FOUND)
    yield (filming := Camera(served))
    filming.close()


def lit_cards(page):
    return [card.get_attribute("aria-label") for card in page.locator(".cards:visible .lit [role=img]").all()]


def test_the_live_view_follows_the_table(served, camera, visit):
    page = visit(served.url, **PHONE)
    expect(page.locator("#answer")).to_have_text("Set 1 of 1")
    assert lit_cards(page) == [f"{FOUND.board.cards[position]}, in the set" for position in FOUND.lit]
    expect(page.locator("#stage .lit")).to_have_count(3)
    for blue in (200, 30):
        camera.color = (blue, 99, 99)
        eventually(lambda blue=blue: abs(page.locator("#stage canvas").evaluate(BLUE) - blue) < 5)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    expect(page.locator("#stage .letter:visible")).to_have_count(0)
    page.get_by_label("Colour letters").check()
    page.reload()
    expect(page.locator("#stage .letter:visible")).to_have_text([seen.color[0].upper() for seen in FOUND.board.cards])

    served.show(UNSURE)
    expect(page.locator("#answer")).to_have_text("Cannot read 2 cards")
    expect(page.locator("#cards .doubt, #stage .doubt")).to_have_count(4)
    expect(page.locator("#stage .lit")).to_have_count(0)


def test_hints_by_keyboard(served, camera, visit):
    page = visit(served.url)
    page.get_by_role("button", name="Hints only").press("Enter")
    expect(page.locator("#answer")).to_have_text("There is a set")
    expect(page.locator(".lit")).to_have_count(0)
    for hints in (1, 2, 3):
        page.keyboard.press("h")
        expect(page.locator("#answer")).to_have_text(f"Hint {hints} of 3")
        assert len(lit_cards(page)) == page.locator("#stage .lit").count() == hints
    page.keyboard.press("p")
    expect(page.locator("#photo-hints")).to_be_checked()


def test_aiming(served, camera, visit):
    served.show(AIM)
    camera.color = (12, 10, 8)
    page = visit(served.url)
    expect(page.locator("#checks .failed")).to_have_text(["Too dark: turn on a lamp."])


def test_a_lost_connection_leaves_no_set_marked(served, camera, visit):
    page = visit(served.url)
    expect(page.locator("#cards .lit")).to_have_count(3)
    served.close()
    expect(page.locator("#cards .lit, #cards [aria-label*='in the set']")).to_have_count(0)


def test_on_a_phone_a_ruling_covers_no_card_and_a_long_fault_is_folded(served, camera, visit):
    served.show(WRONG_CLAIM)
    page = visit(served.url, **PHONE)
    expect(page.locator("#ruling")).to_be_visible()
    picture, ruling = (page.locator(part).bounding_box() for part in ("#stage", "#ruling"))
    assert ruling["y"] >= picture["y"] + picture["height"]
    found = flaws(page, "#ruling")
    served.show(replace(FOUND, fault="run sudo this and that; " * 9))
    expect(page.get_by_text("Why?")).to_be_visible()
    assert found | flaws(page, "#trouble") == {}
    expect(page.get_by_text("run sudo")).to_be_hidden()


def test_hints_only_hides_the_photo_on_show_and_outlasts_a_reload(served, visit, photo):
    page = visit(served.url + "#photo", **PHONE)
    page.set_input_files("#file", photo)
    page.locator("#photo-sets button").last.tap()
    expect(page.locator("#photo-stage")).to_be_in_viewport(ratio=0.95)
    page.route("**/annotated", lambda route: route.abort())
    page.locator("#photo-save").evaluate("button => (scrollTo(0, 9999), button.click())")
    expect(page.locator("#photo-error")).to_be_in_viewport()
    page.locator("#photo-hints").check()
    expect(page.locator("#photo .lit, #photo-sets button")).to_have_count(0)
    page.reload()
    expect(page.locator("#photo-hints")).to_be_checked()


def test_a_stale_picture_shows_no_answer(serve, visit):
    served = serve(fps=10)
    served.show(FOUND)
    served.film()
    page = visit(served.url)
    expect(page.get_by_role("alert")).to_contain_text("The picture has stopped")
    expect(page.locator("#answer")).to_have_text("Not live")
    expect(page.locator("#stage .lit:visible")).to_have_count(0)
    with closing(Camera(served)):
        expect(page.locator("#answer")).to_have_text("Set 1 of 1")


def test_the_link_still_works_after_a_restart(served, camera, visit):
    page = visit(served.url)
    expect(page.locator("#answer")).to_have_text("Set 1 of 1")
    served.close()
    expect(page.get_by_role("alert")).to_contain_text("Connection lost")
    served.show(NONE)
    camera.color = (220, 0, 0)
    served.start()
    expect(page.locator("#answer")).to_have_text("No set: deal 3 more")
    eventually(lambda: page.locator("#stage canvas").evaluate(BLUE) > 200)


def test_the_page_says_why_a_card_is_unsure(served, visit):
    first, *rest = NONE.board.cards
    reading = replace(NONE.board.reading, cards=(replace(first, confidence=0.5, doubts=(Doubt.COVERED,)), *rest))
    served.show(NONE.with_board(replace(NONE.board, reading=reading)))
    page = visit(served.url, **PHONE)
    expect(page.locator("#notes li")).to_have_text(
        [f"The {first} may be partly covered.", "Spread the cards out, and keep hands clear."]
    )
    served.show(NONE)
    expect(page.locator("#notes")).to_be_hidden()


def test_uploads_good_and_bad(served, visit, photo, reader, monkeypatch):
    reading = reader.read(photo)
    monkeypatch.setattr(SeenCard, "__str__", lambda seen: f"{MARKUP} {seen.card}")  # As a taught deck's words might be.
    page = visit(served.url + "#photo", **PHONE)
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Take a photo").click()
    assert choosing.value.element.get_attribute("capture") == "environment"
    choosing.value.set_files(photo)
    expect(page.locator("#photo-answer")).to_have_text(f"{len(reading.sets)} sets among 12 cards")
    page.get_by_role("button", name="Set B").click()
    assert lit_cards(page) == [f"{reading.cards[position]}, in the set" for position in reading.sets[1]]
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save picture").click()
    assert saving.value.suggested_filename == "table-sets.jpg"
    expect(page.locator("#photo img")).to_have_count(0)

    drop = """name => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["hello"], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, f"{MARKUP}.jpg")
    expect(page.get_by_role("alert")).to_have_text(re.compile(re.escape(f"{MARKUP}.jpg: not a picture: expected JPEG")))
    expect(page.locator("#photo img, #photo-answer:visible")).to_have_count(0)

    page.locator("#photo-hints").check()
    page.set_input_files("#file", photo)
    expect(page.locator("#photo-answer")).to_have_text("There is a set among 12 cards")
    expect(page.locator("#photo .lit, #photo-sets button, #photo-error:visible")).to_have_count(0)
    page.get_by_role("button", name="Give a hint").click()
    expect(page.locator("#photo-cards .lit")).to_have_count(1)


def test_a_fault_is_shown_as_text_and_a_photo_offered(served, visit):
    served.show(replace(FOUND, fault=MARKUP))
    page = visit(served.url, color_scheme="dark")
    expect(page.get_by_role("alert")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Read a photo instead").click()
    expect(page.get_by_role("button", name="Choose a picture")).to_be_visible()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_label("Look").select_option("light")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_the_demo_plays_a_game_beside_the_panel(visit):
    with running("demo", "--web", 0, "--no-browser") as link:
        page = visit(link)
        page.get_by_role("button", name="Pause players").click()
        expect(page.get_by_role("button", name="Play on")).to_be_visible()
        expect(page.locator("#cards .lit")).to_have_count(3)
        expect(page.get_by_label("The green LED is on")).to_be_visible()
        expect(page.locator("#lcd")).to_have_js_property("naturalWidth", 320)
        expect(page.locator("#matrix .on")).not_to_have_count(0)
        assert flaws(page, "#panel") == {}
