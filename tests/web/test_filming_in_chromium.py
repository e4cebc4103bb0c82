"""Chromium's own camera plays a simulated game from a file, and sends it to the real command over HTTPS."""

from contextlib import closing
from itertools import takewhile

import pytest
from playwright.sync_api import expect

from harness.programs import program
from harness.web.chromium import FLAGS, NAMES, PHONE, running
from harness.web.served import NETWORK, ask, eventually
from setsight.sim.game import SimulatedGame
from setsight.vision.saving import encode_jpeg

WATCH = ("watch", "--web", f"{NETWORK}:0", "--panel", "none", "--source")
SECURE = {"ignore_https_errors": True}
FILMING = "This device is filming. Prop it over the table."
# A phone hides the page when it is locked, and may end the camera.
LOCK = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  if (hidden) document.querySelector("video").srcObject.getTracks()[0].stop();
  document.dispatchEvent(new Event("visibilitychange"));
}"""
TURN = (
    """() => document.querySelector("video").srcObject.getTracks()[0].applyConstraints({ width: 400, height: 700 })"""
)


@pytest.fixture(scope="module")
def with_a_camera(browser, tmp_path_factory):
    """Its film is the first two turns of a game, round and round."""
    film, game = (
        tmp_path_factory.mktemp("film") / "game.mjpeg",
        SimulatedGame(7, surface="wood", linger=lambda t: t < 2),
    )
    shots = takewhile(lambda shot: shot.deck > 63, game.shots())
    film.write_bytes(
        b"".join(3 * encode_jpeg(shot.picture, 1280, 85) for shot in shots)
    )  # It is played at 30 a second.
    flags = [*FLAGS, NAMES, "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with closing(browser.browser_type.launch(executable_path=program("chromium"), args=flags)) as launched:
        yield launched


@pytest.fixture
def phone(visit, with_a_camera):
    def film(link, permissions=("camera",)):
        page = visit(link, with_a_camera, permissions=list(permissions), **SECURE, **PHONE)
        page.get_by_role("button", name="Use this device's camera").tap()
        return page

    return film


def test_a_second_browser_sees_the_sets_and_the_rulings(phone, visit):
    with running(*WATCH, "browser") as link:
        viewer = visit(link, **SECURE)
        expect(viewer.locator("#trouble-text")).to_have_text("No device is filming yet.")
        filmer = phone(link)
        assert link.startswith("https://")
        expect(filmer.locator("#filming-words")).to_have_text(FILMING)
        expect(viewer.locator("#stage .lit")).to_have_count(3)
        expect(viewer.locator("#turns li").first).to_be_attached()
        filmer.get_by_role("button", name="Stop").tap()
        expect(viewer.locator("#trouble-text")).to_have_text("The device that was filming has stopped.")
        expect(viewer.get_by_role("button", name="Use this device's camera")).to_be_visible()


def test_each_fault_is_named_and_passes(phone, visit):
    with running(*WATCH, "browser") as link:
        viewer, filmer = visit(link, **SECURE), phone(link, permissions=[])
        said, trouble = filmer.locator("#filming-words"), viewer.locator("#trouble")
        expect(said).to_contain_text("The camera is not allowed")
        filmer.context.grant_permissions(["camera"])
        filmer.get_by_role("button", name="Use this device's camera").tap()
        expect(trouble).to_be_hidden()

        filmer.evaluate(LOCK, True)
        expect(trouble).to_contain_text("The phone that films is locked")
        filmer.evaluate(LOCK, False)
        expect(trouble).to_be_hidden()

        filmer.context.set_offline(True)
        expect(said).to_contain_text("Check the Wi-Fi")
        expect(trouble).to_contain_text("Is it still on the Wi-Fi?")
        filmer.context.set_offline(False)
        expect(trouble).to_be_hidden()
        expect(said).to_have_text(FILMING)

        filmer.evaluate(TURN)
        expect(said).to_contain_text("The picture has turned")
        eventually(lambda: viewer.locator("#stage canvas").evaluate("canvas => canvas.height > canvas.width"))


def test_a_browser_stands_in_for_a_missing_camera(phone):
    with running(*WATCH, "/dev/video999") as link:
        phone(link)
        assert eventually(lambda: ask(link, "/api/state").json["board"]["things"])
