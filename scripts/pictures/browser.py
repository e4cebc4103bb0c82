"""Runs setsight as a new user would, and photographs its page in the system's Chromium."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page, expect

from harness.web.chromium import chromium, running
from scripts.pictures import IMAGES
from setsight.arrays import Pixels
from setsight.vision.saving import encode_jpeg

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True, "device_scale_factor": 1.25}
_GAP, _PATIENCE_MS = 24, 120_000


@contextmanager
def new_page(*flags: str, **options: object) -> Iterator[Page]:
    expect.set_options(timeout=_PATIENCE_MS)
    with chromium(*flags) as browser:
        page = browser.new_page(**options)
        page.set_default_timeout(_PATIENCE_MS)
        page.on("dialog", lambda question: question.accept())
        yield page


@contextmanager
def serving(*command: str) -> Iterator[str]:
    """Gives the link that the command prints. It has none of your games, decks or settings."""
    with tempfile.TemporaryDirectory() as home:
        folders = {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")}
        with running(*command, "--web", "127.0.0.1:0", env=os.environ | folders) as link:
            yield link


@contextmanager
def phone_over(table: Pixels) -> Iterator[tuple[Page, str]]:
    """The page of a phone whose camera sees that picture, and its link. It is not filming yet."""
    with tempfile.TemporaryDirectory() as folder, serving("watch", "--source", "browser", "--panel", "none") as link:
        (film := Path(folder) / "table.mjpeg").write_bytes(encode_jpeg(table, 1600, 90) * 3)
        camera = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}")
        with new_page(*camera, permissions=["camera", "screen-wake-lock"], **PHONE) as page:
            page.goto(link)
            yield page, link


def tap(page: Page, words: str) -> None:
    """The button or link with those words, as the guides name it."""
    page.get_by_role("button", name=words, exact=True).or_(page.get_by_role("link", name=words, exact=True)).click()


def screen_of(page: Page, top: str | None = None) -> Image.Image:
    """With the element that `top` selects at the top."""
    if top:
        page.locator(top).evaluate("element => scrollBy(0, element.getBoundingClientRect().top - 8)")
    page.mouse.move(0, 0)
    stalled = page.get_by_text("The picture has stopped")  # As on a busy computer.
    while True:
        expect(stalled).to_be_hidden()
        page.wait_for_timeout(700)  # Colours and the mark of a tap fade.
        before, shot = stalled.is_visible(), page.screenshot()
        if not (before or stalled.is_visible()):
            return Image.open(io.BytesIO(shot)).convert("RGB")


def save(name: str, *screens: Image.Image) -> None:
    framed = [ImageOps.expand(screen, 2, "#8a8494") for screen in screens]
    pitch = framed[0].width + _GAP
    sheet = Image.new("RGB", (pitch * len(framed) - _GAP, framed[0].height), "white")
    for place, screen in enumerate(framed):
        sheet.paste(screen, (place * pitch, 0))
    sheet.save(IMAGES / name, quality=80)
