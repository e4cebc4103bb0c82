"""Takes phone-as-camera.jpg."""

from playwright.sync_api import expect

from scripts.pictures.browser import phone_over, save, screen_of, tap
from setsight.sim.game import SimulatedGame


def main() -> None:
    dealt = next(shot for shot in SimulatedGame(7, surface="wood").shots() if len(shot.layout) == 12 and not shot.hands)
    with phone_over(dealt.picture) as (page, _):
        expect(page.locator("#film")).to_be_visible()
        before = screen_of(page)
        tap(page, "Use this device's camera")
        expect(page.locator("#stage .lit")).to_have_count(3)
        filming = screen_of(page)
        tap(page, "Aim camera")
        expect(page.get_by_text("The camera's view")).to_be_visible()
        save("phone-as-camera.jpg", before, filming, screen_of(page, "#stage"))


if __name__ == "__main__":
    main()
