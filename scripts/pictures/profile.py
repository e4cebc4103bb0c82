"""Takes profile.jpg, a screenshot of the profile page on a made-up app: python -m scripts.pictures.profile"""

import os
import tempfile

from playwright.sync_api import expect

from harness.virtual_phone import VirtualPhone
from harness.web.chromium import chromium
from scripts.pictures import IMAGES
from setsight.phone.profile_editor import ProfileEditor
from setsight.sim.phone.conditions import Rules
from setsight.web.profile.serve import edit_profile
from setsight.web.server import WebServer
from tests.phone.test_profile_page import point_out

PHONE = VirtualPhone(streams=False, size=(720, 1600), rules=Rules(confirm_button=True, deal_button=True))
PHONE.front = "org.example.set"


def photograph(server: WebServer) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1040, "height": 740})
        page.goto(server.link)
        for name, (_, box) in zip(("Confirm", "Deal"), PHONE.app.view(0).buttons, strict=True):
            point_out(page, name, box.centre)
            expect(page.locator("#marks")).to_contain_text(name)
        page.screenshot(path=IMAGES / "profile.jpg", quality=78)
        page.click("#done")
        expect(page.locator("#editor")).to_be_hidden()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["STATE_DIRECTORY"] = folder
        edit_profile(ProfileEditor(PHONE), "127.0.0.1", 0, photograph)


if __name__ == "__main__":
    main()
