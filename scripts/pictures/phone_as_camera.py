"""Takes phone-as-camera.jpg for game-night.md, in the system's Chromium: python -m scripts.pictures.phone_as_camera"""

import io
import os
import tempfile
from itertools import islice
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from harness.web.chromium import PHONE, chromium, running
from scripts.pictures.game_night import at_rest, save
from setsight.sim.game import SimulatedGame
from setsight.vision.saving import encode_jpeg


def main(folder: Path) -> None:
    dealt = (shot for shot in SimulatedGame(7, surface="wood").shots() if len(shot.layout) == 12 and not shot.hands)
    (film := folder / "table.mjpeg").write_bytes(b"".join(encode_jpeg(s.picture, 1280, 90) for s in islice(dealt, 3)))
    camera = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}")
    watch = ("watch", "--source", "browser", "--web", "127.0.0.1:0", "--panel", "none")
    with chromium(*camera) as browser, running(*watch) as link:
        page = browser.new_page(ignore_https_errors=True, permissions=["camera"], **PHONE)
        page.goto(link)
        page.locator("#film").wait_for()
        shots = [at_rest(page)]
        page.locator("#film").tap()
        expect(page.locator("#stage .lit")).to_have_count(3, timeout=60_000)
        shots.append(at_rest(page))
        page.locator("#open-settings").tap()
        page.get_by_label("Mains frequency").select_option(label="60 Hz")
        shots.append(at_rest(page))
    save("phone-as-camera.jpg", [Image.open(io.BytesIO(shot)) for shot in shots])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["STATE_DIRECTORY"] = state
        main(Path(state))
