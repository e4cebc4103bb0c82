"""The browser game of the benchmarks keeps a true score."""

from itertools import combinations
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

from harness.web.chromium import PHONE, chromium
from setsight import Card, find_sets
from setsight.game import is_set

FOLDER = Path(__file__).parents[1] / "benchmarks" / "web_game"
TRAITS = "mode:deck,fit:roomy,growth:shrink,tilt:3,panel:small,motion:none,dealDelay:0,ruling:none,ending:message"
TRAITS += ",wrongStays:false,confirm:false,dealButton:false,taken:20"


@pytest.mark.slow
def test_the_page_counts_sets_wrong_triples_and_taps_outside_the_game():
    with chromium(light=True) as browser:
        page = browser.new_page(**PHONE)
        page.route("**/*", lambda route: route.fulfill(path=FOLDER / urlsplit(route.request.url).path[1:]))
        page.goto(f"http://127.0.0.1/index.html?seed=1&traits={TRAITS}")

        def truth():
            return page.evaluate("truth()")

        def board():
            return [Card.parse(card["name"]) for card in truth()["cards"]]

        def tap(places, among="cards"):
            for card in np.take(truth()[among], places):
                page.touchscreen.tap(*np.mean(card["corners"], axis=0) * list(PHONE["viewport"].values()))

        cards, sets = board(), 0
        tap(next(triple for triple in combinations(range(12), 3) if not is_set(*(cards[i] for i in triple))))
        tap([0], "shown")
        page.tap("h1")
        while found := find_sets(board()):
            assert not truth()["over"]
            tap(found[0])
            sets += 1
        last = truth()

    assert (last["sets"], last["wrong"], last["over"], len(last["strays"])) == (sets, 1, True, 1)
    assert 3 * (20 + sets) + len(last["cards"]) == 81
