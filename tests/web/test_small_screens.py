"""Every part of the page fits a narrow phone, and a phone whose owner has chosen large text."""

from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE
from harness.web.night import Night
from setsight.config.page_settings import PageSettings
from setsight.config.settings import Settings
from setsight.match.edits import Edit
from setsight.table.state import Mode
from setsight.web.view import open_web_view
from tests.web.test_game_night_in_chromium import set_up

SCREENS = [(320, 16), (390, 16), (320, 24), (390, 32)]
"""The width and the browser's font size, in pixels."""
# Whatever is off the screen, spills its words with no ellipsis, or breaks a word across lines.
MISFITS = """width => [...document.body.querySelectorAll(":not(svg *, option, h1 span)")].filter((one) => {
  const [{ left, right }, style] = [one.getBoundingClientRect(), getComputedStyle(one)];
  const texts = [...one.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const spills = texts.length && one.scrollWidth > one.clientWidth + 1 && style.textOverflow !== "ellipsis";
  const breaks = texts.some((text) => [...text.data.matchAll(/[a-z]+/gi)].some((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  }));
  return one.checkVisibility() && (left < -0.5 || right > width + 0.5 || spills || breaks);
}).map((one) => one.outerHTML.slice(0, 80))"""
pytestmark = pytest.mark.slow


@pytest.fixture
def night(reader, tmp_path, monkeypatch):
    def with_settings(*arguments, **options):
        settings = PageSettings(Settings(), lambda: ["table"], tmp_path / "page-settings.json")
        return open_web_view(*arguments, **options, page_settings=settings)

    monkeypatch.setattr("harness.web.night.open_web_view", with_settings)
    with closing(Night(reader.read, tmp_path / "games.db")) as opened:
        yield opened


def misfits(page, visible):
    expect(page.locator(visible).first).to_be_visible()
    found, browser_settings = {}, page.context.new_cdp_session(page)
    for width, font in SCREENS:
        browser_settings.send("Page.setFontSizes", {"fontSizes": {"standard": font}})
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.locator("body")).to_have_css("font-size", f"{font}px")
        if wrong := page.evaluate(MISFITS, width):
            found[visible, width, font] = wrong
    return found


def test_a_game_night_fits(night, visit, photo):
    page = visit(night.url, **PHONE)
    page.on("dialog", lambda question: question.accept())
    expect(page.locator("#answer")).to_have_text("No cards")
    set_up(page, [("Ann", "left"), ("Bartholomew", "right"), ("Gran", "")], rules="junior")
    expect(page.locator("#names bdi")).to_have_count(3)
    night.wait()
    night.deal(9)
    assert night.turn("left") and night.turn("top")
    found = misfits(page, "#question")
    dialogs = {"#open-setup": "#setup", "#open-settings": "#settings", "#cards .pick": "#correct"}
    for button, dialog in (dialogs | {"#turns li button": "#turn"}).items():
        night.wait(1)
        page.locator(button).first.click()
        found |= misfits(page, dialog)
        page.keyboard.press("Escape")
    night.session.update(lambda state: replace(state.in_mode(Mode.AIM), board=replace(state.board, outside=3)))
    found |= misfits(page, "#mark-area")
    night.host.edit(night.host.game.key, Edit(action="stop"))
    page.get_by_role("link", name="See the recap").click()
    found |= misfits(page, "#recap")
    page.get_by_role("link", name="Games").click()
    found |= misfits(page, "#standings tr")
    page.get_by_role("link", name="Read a photo", exact=True).click()
    found |= misfits(page, "#drop")
    page.set_input_files("#file", photo)
    found |= misfits(page, "#photo-sets button")
    assert found == {}
