"""The pages in a Chromium that lacks what Safari lacks."""

import pytest
from playwright.sync_api import expect

from harness.hearts import file_of
from harness.web.chromium import PHONE
from tests.panel.tables import FOUND
from tests.web.safari import as_safari

pytestmark = pytest.mark.slow


@pytest.fixture
def safari(visit):
    def opened(url, version=15.4):
        (page := as_safari(visit("about:blank", **PHONE), version)).goto(url)
        return page

    return opened


def test_the_live_table_and_a_photo_in_safari_15(served, safari, photo):
    served.show(FOUND)
    served.film()
    page = safari(served.url)
    page.get_by_role("button", name="Hints only").tap()
    expect(page.locator("#answer")).to_have_text("There is a set")
    page.set_input_files("#file", photo)
    expect(page.locator("#photo-answer")).to_have_text("There is a set among 12 cards")


def test_naming_cards_in_safari_15(home, safari):
    home.add(file_of("1.jpg"))
    page = safari(f"{home.link}#decks/hearts/names")
    page.get_by_role("button", name="Not a card", exact=True).tap()
    expect(page.locator("#label-grid .rejected")).to_have_count(1)


def test_a_tap_keeps_the_screen_on_and_so_does_coming_back(served, safari):
    page = safari(served.url, 16.4)
    expect(page.locator("#answer")).to_have_text("Starting")
    page.locator("#answer").tap()
    assert page.evaluate("locks") == [{"released": False}]
    page.evaluate("() => { locks[0].released = true; document.dispatchEvent(new Event('visibilitychange')); }")
    assert page.evaluate("locks") == [{"released": True}, {"released": False}]


def test_chimes_get_past_the_silent_switch_only_while_sound_is_on(served, safari):
    page = safari(served.url, 16.4)
    expect(page.locator("#answer")).to_have_text("Starting")
    kinds = [page.evaluate("navigator.audioSession.type")]
    for wanted in (True, False):
        page.get_by_label("Sound").set_checked(wanted)
        kinds.append(page.evaluate("navigator.audioSession.type"))
    assert kinds == ["auto", "playback", "auto"]
