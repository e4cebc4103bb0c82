"""The filming page, over a fake of a phone's cameras, with the real loop behind it."""

import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE
from harness.web.served import eventually
from setsight.config.settings import TableSettings
from setsight.match.loop import Loop
from setsight.sources.browser import FROZEN, STOPPED, BrowserCamera
from setsight.vision.reading import Reading
from tests.web.screens import flaws

FILMING = "This device is filming. Prop it over the table."
MAIN, ULTRA_WIDE, BROKEN = (f"camera2 {number}, facing back" for number in (0, 2, 3))
BLUE, RED = 0, 2
# Holds each picture back, and notes the most that were ever on their way together.
SLOW_NETWORK = """() => {
  const [send, count] = [fetch, (window.pictures = { now: 0, most: 0, sent: 0 })];
  window.fetch = async (url, options) => {
    if (options.method !== "POST") return send(url, options);
    count.most = Math.max(count.most, ++count.now);
    await new Promise((resolve) => setTimeout(resolve, 400));
    return send(url, options).finally(() => (count.now--, count.sent++));
  };
}"""
pytestmark = pytest.mark.slow


@pytest.fixture
def served(serve):
    served = serve(camera=(camera := BrowserCamera(10)))
    loop = Loop(camera, lambda picture: Reading(picture.width, picture.height, ()), TableSettings(), served.session)
    (thread := threading.Thread(target=list, args=[loop.run()])).start()
    yield served
    served.session.power_off_asked = True
    thread.join()


@pytest.fixture
def page(served, visit):
    page = visit("about:blank", **PHONE)
    page.add_init_script(path=Path(__file__).with_name("fake_cameras.js"))
    page.goto(served.url)
    page.get_by_role("button", name="Use this device's camera").tap()
    expect(page.locator("#filming-words")).to_have_text(FILMING)
    eventually(lambda: served.session.state.fault is None)
    return page


def films(served, channel):
    return eventually(lambda: served.view.live.frame.pixels[..., channel].mean() > 200)


@pytest.mark.parametrize("trouble", ["frozen", "muted"])
def test_a_camera_that_gives_no_pictures_does_not_pass_for_live(served, page, trouble):
    page.evaluate(f"phone.{trouble} = true")
    expect(page.locator("#filming-words")).to_contain_text("camera has frozen")
    expect(page.locator("#trouble-text")).to_have_text(FROZEN)
    page.evaluate(f"phone.{trouble} = false")
    expect(page.locator("#filming-words")).to_have_text(FILMING)
    expect(page.locator("#trouble")).to_be_hidden()


def test_filming_goes_on_after_a_reload_unless_it_was_stopped(served, page):
    page.reload()
    expect(page.locator("#filming-words")).to_have_text(FILMING)
    expect(page.locator("#trouble")).to_be_hidden()
    page.get_by_role("button", name="Stop").tap()
    page.reload()
    expect(page.get_by_role("button", name="Use this device's camera")).to_be_visible()
    assert page.evaluate("phone.track") is None


def test_a_page_that_is_left_has_stopped_and_is_not_said_to_be_locked(served, page):
    page.goto("about:blank")
    assert eventually(lambda: served.session.state.fault) == STOPPED


def test_the_main_lens_comes_first_and_a_chosen_one_is_remembered(served, page):
    expect(page.get_by_label("Lens")).to_have_value(MAIN)
    assert films(served, BLUE)
    page.get_by_label("Lens").select_option(ULTRA_WIDE)
    assert films(served, RED)
    expect(page.get_by_label("Exposure")).to_be_hidden()
    page.reload()
    expect(page.get_by_label("Lens")).to_have_value(ULTRA_WIDE)
    assert page.evaluate("phone.track.label") == ULTRA_WIDE


def test_a_lens_that_will_not_open_is_not_tried_again(page):
    page.get_by_label("Lens").select_option(BROKEN)
    page.get_by_role("button", name="Use this device's camera").tap()
    expect(page.get_by_label("Lens")).to_have_value(MAIN)


def test_the_exposure_is_set_and_remembered(page):
    page.get_by_label("Exposure").press("Home")
    page.wait_for_function("() => phone.exposure === -2")
    page.reload()
    page.wait_for_function("() => phone.exposure === -2")
    expect(page.get_by_label("Exposure")).to_have_value("-2")


def test_the_lens_and_the_exposure_fit_a_small_screen(page):
    assert flaws(page, "#exposure") == {}


def test_stopping_and_starting_at_once_sends_no_second_stream(page):
    page.evaluate(SLOW_NETWORK)
    page.wait_for_function("() => pictures.now === 1")
    page.evaluate("() => ['stop-filming', 'film'].forEach((id) => document.getElementById(id).click())")
    page.wait_for_function("() => pictures.sent >= 5")
    assert page.evaluate("pictures.most") == 1
