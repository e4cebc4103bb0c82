"""Takes game-night.jpg and game-night-recap.jpg, by following the guide through part of a simulated game."""

from itertools import cycle

from playwright.sync_api import Page, expect

from scripts.pictures.browser import PHONE, new_page, save, screen_of, serving, tap

TURNS = 6


def play(page: Page) -> None:
    tap(page, "Set up a game")
    tap(page, "Add a player")
    page.get_by_label("Player 3").fill("Gran")
    # She shares Ben's side, so the referee has to ask.
    page.get_by_label("Seat 3").select_option("top")
    setting_up = screen_of(page)
    tap(page, "Save")

    question = page.locator("#question-words", has_text="Who took it?")
    expect(question).to_be_visible()
    asking = screen_of(page, "body")
    expect(page.locator("#turns li").nth(TURNS - 1)).to_be_attached(timeout=300_000)
    tap(page, "End game")
    for name in cycle(["Gran", "Gran", "Ben"]):
        page.wait_for_timeout(1000)
        if not question.is_visible():
            break
        page.locator("#answers button", has_text=name).click()
    expect(page.locator("#notice")).to_be_hidden()
    winner = screen_of(page, "body")
    page.locator("#turns li button").last.click()
    save("game-night.jpg", setting_up, asking, screen_of(page), winner)
    tap(page, "Cancel")


def look_back(page: Page) -> None:
    tap(page, "See the recap")
    page.locator("#later-step").click()
    recap = screen_of(page, "body")
    page.locator("#kinds-chart").scroll_into_view_if_needed()
    charts = screen_of(page)
    tap(page, "Games")
    expect(page.locator("#game-list li").first).to_be_visible()
    save("game-night-recap.jpg", recap, charts, screen_of(page, "body"))


def main() -> None:
    watch = "watch --source sim --keep --panel none --mode referee --player Ann@bottom --player Ben@top"
    with new_page(**PHONE) as page, serving(*watch.split()) as link:
        page.goto(link)
        play(page)
        look_back(page)


if __name__ == "__main__":
    main()
