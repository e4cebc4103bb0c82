"""Films demo.webp, the README's animation of the demo."""

import io
from collections.abc import Iterator
from itertools import islice
from unittest.mock import patch

from PIL import Image
from playwright.sync_api import Page

from scripts.pictures import IMAGES
from scripts.pictures.browser import new_page
from setsight.app.demo import serve_demo
from setsight.config.settings import Settings, WebSettings
from setsight.sim.game import FPS
from setsight.sources.frame import Frame
from setsight.sources.simulated import SimulatedSource

VIEWPORT, SIZE = {"width": 1100, "height": 640}, (715, 416)
# Frames of the game: the LEDs have been found, and Ann's point has been shown.
FIRST, LAST, EVERY = 120, 206, 2


def film(page: Page) -> list[Image.Image]:
    """The game waits for each screenshot, so the animation has the game's own pace on any machine."""
    shots: list[Image.Image] = []

    class Filmed(SimulatedSource):
        def frames(self) -> Iterator[Frame]:
            for frame in islice(super().frames(), LAST):
                yield frame
                if frame.number >= FIRST and frame.number % EVERY == 0:
                    page.wait_for_timeout(500)  # The page fetches the frame, and its colours fade.
                    shots.append(Image.open(io.BytesIO(page.screenshot())).resize(SIZE, Image.Resampling.LANCZOS))

    with patch("setsight.app.demo.SimulatedSource", Filmed):
        serve_demo(Settings(web=WebSettings(port=0)), 0, lambda server: page.goto(server.link))
    return shots


def main() -> None:
    with new_page(viewport=VIEWPORT) as page:
        first, *rest = film(page)
    path = IMAGES / "demo.webp"
    # At a lower quality, the encoder takes the dimming of a card for no change, and leaves blocks behind.
    first.save(path, append_images=rest, save_all=True, duration=1000 * EVERY // FPS, loop=0, quality=85, kmax=0)


if __name__ == "__main__":
    main()
