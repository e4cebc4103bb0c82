"""Takes profile.jpg, the page of `play --web` on a made-up app: python -m scripts.pictures.profile"""

import os
import queue
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from playwright.sync_api import expect

from harness.web.chromium import chromium
from harness.web.served import PATIENCE
from scripts.pictures import IMAGES
from setsight.app.phone_page import phone_page
from setsight.app.play import play_games, screen_reader
from setsight.app.simulated_link import SimulatedLink
from setsight.config.settings import WebSettings
from setsight.phone.buttons import button_at
from setsight.phone.profile import Profile
from setsight.phone.profile_editor import ProfileEditor
from setsight.phone.window import Window
from setsight.sim.phone.conditions import Conditions, Rules

PACKAGE = "org.example.set"


class MadeUpApp(SimulatedLink):
    def app_in_front(self, since: float) -> str:
        return PACKAGE

    sole_app_since = app_in_front


def play(link: SimulatedLink, window: Window, announce) -> None:
    """Its profile knows the Deal button, and lacks Confirm."""
    _, (_, deal) = link.app.view(0).buttons
    profile = Profile(package=PACKAGE, deal=button_at(link.screenshot().pixels, deal.centre))
    with phone_page(window, ProfileEditor(window), "play", WebSettings(port=0), announce, print):
        play_games(link, screen_reader("phone"), {PACKAGE: profile}, 1, Mock(), window)


def main() -> None:
    conditions = Conditions(rules=Rules(confirm_button=True, deal_button=True))
    link, servers = MadeUpApp(conditions=conditions, streams=False, size=(720, 1600)), queue.Queue()
    window = Window(link)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread, chromium() as browser:
        os.environ["XDG_CONFIG_HOME"] = os.environ["STATE_DIRECTORY"] = folder
        thread.submit(play, link, window, servers.put)
        try:
            page = browser.new_page(viewport={"width": 1040, "height": 740})
            page.goto(servers.get(timeout=PATIENCE).link)
            expect(page.locator("#phone-mend")).to_be_visible(timeout=2000 * PATIENCE)
            page.screenshot(path=IMAGES / "profile.jpg", quality=78, animations="disabled")
        finally:
            window.close()


if __name__ == "__main__":
    main()
