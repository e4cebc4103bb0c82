from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE
from setsight.game import DECK
from setsight.vision.symbol_pictures import SYMBOL_SIZE, SymbolPicture
from tests.panel.tables import AWKWARD, COUNTING, GAME_OVER, GOOD_CLAIM, HEARTS, JOINED_LATE, WRONG_CLAIM, taught

pytestmark = pytest.mark.slow


def test_rulings_counts_and_a_decks_own_words(served, visit):
    def show(state):
        served.film()
        served.show(state)

    show(GOOD_CLAIM)
    page = visit(served.url, **PHONE)
    expect(page.locator("#answer")).to_have_text("Yes, a set!")
    expect(page.locator("#ruling .face:visible")).to_have_count(3)
    show(COUNTING)
    expect(page.locator("#figures dd")).to_have_text(["7", "48", "12 s", "12 s", "1"])
    expect(page.locator("#ruling")).to_be_hidden()
    show(JOINED_LATE)
    expect(page.locator("#figures dd")).to_have_text(["2+", "?", "12 s", "12 s"])
    show(GAME_OVER)
    expect(page.locator("#answer")).to_have_text("Game over")

    show(taught(WRONG_CLAIM, HEARTS))
    expect(page.locator("#ruling-words")).to_have_text("two pink, one gold two hearts, one moon")
    expect(page.locator("#cards li").first.locator("text")).to_have_text(["2", "pink", "striped", "star"])
    expect(page.locator("#live .face path")).to_have_count(0)
    assert set(page.locator("#stage .letter").all_text_contents()) == {"pink", "blue"}

    # The model changes under the open page, to one with pictures and back.
    pink = np.full((*SYMBOL_SIZE[::-1], 3), (180, 100, 240), np.uint8)
    symbols = tuple(SymbolPicture.of(HEARTS.label(card), pink) for card in DECK if card.number == 1)
    show(replace(taught(WRONG_CLAIM, HEARTS), symbols=symbols))
    expect(page.locator("#cards image")).to_have_count(sum(seen.number for seen in WRONG_CLAIM.board.cards))
    expect(page.locator("#ruling image")).to_have_count(6)
    expect(page.locator("#live .face .word")).to_have_count(0)
    show(taught(WRONG_CLAIM, HEARTS))
    expect(page.locator("#live .face image")).to_have_count(0)

    show(replace(taught(WRONG_CLAIM, AWKWARD), tally=COUNTING.tally))
    expect(page.locator("#ruling-words")).to_contain_text("two <b>x</b>, one [bold]y")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
