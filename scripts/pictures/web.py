"""Takes web.jpg, a screenshot of the demo, in the system's Chromium: python -m scripts.pictures.web"""

from playwright.sync_api import expect

from harness.web.chromium import chromium, running
from scripts.pictures import IMAGES


def main() -> None:
    expect.set_options(timeout=120_000)
    with chromium() as browser, running("demo", "--web", 0, "--no-browser") as link:
        page = browser.new_page(viewport={"width": 1280, "height": 712}, device_scale_factor=1.25)
        page.goto(link)
        expect(page.locator("#cards li")).to_have_count(12)
        page.wait_for_timeout(300)  # The banner's colour fades in.
        # The matrix takes turns between the whole layout and the set, at two dots to a card.
        for dots in (24, 6):
            while page.locator("#matrix .on").count() != dots:
                page.wait_for_timeout(20)
        page.screenshot(path=IMAGES / "web.jpg", quality=88, full_page=True)


if __name__ == "__main__":
    main()
