"""Takes web.jpg, a screenshot of the demo."""

from playwright.sync_api import expect

from scripts.pictures.browser import new_page, save, screen_of, serving, tap


def main() -> None:
    laptop = {"viewport": {"width": 1280, "height": 850}, "device_scale_factor": 1.25}
    with new_page(**laptop) as page, serving("demo", "--no-browser") as link:
        page.goto(link)
        expect(page.locator("#cards li")).to_have_count(12)
        expect(page.locator("#stage .lit")).to_have_count(3)
        tap(page, "Pause players")
        page.wait_for_timeout(10_000)  # The camera finds the LEDs.
        save("web.jpg", screen_of(page, "body"))


if __name__ == "__main__":
    main()
