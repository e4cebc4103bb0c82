"""Cards that the screen's edge or a bar cuts off."""

import numpy as np
import pytest

from setsight import Reader
from setsight.game import DECK
from setsight.sim.screenshot import draw_screenshot
from setsight.sim.skin import FIND_A_SET, WHITE, Skin

SKINS = {
    "on a dark table": Skin((60, 90, 20), FIND_A_SET.inks, symbol_size=(0.2, 0.5)),
    "white on white": Skin(WHITE, FIND_A_SET.inks, border=0.015, corner=0.08, symbol_size=(0.2, 0.5)),
}


@pytest.fixture(scope="module")
def phone_reader():
    return Reader("phone")


def cut(skin, shown):
    """A screenshot, the row at which this share of its last cards has shown, and the cards above those."""
    shot = draw_screenshot(DECK[::7], SKINS[skin], np.random.default_rng(0))
    _, top, _, bottom = shot.boxes[-1]
    above = [card for card, box in zip(shot.cards, shot.boxes, strict=True) if box[1] < top]
    return shot, round(top + shown * (bottom - top)), above


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize("shown", [0.15, 0.5, 0.7])
@pytest.mark.parametrize("by", ["the bottom", "the top", "a bar"])
def test_a_cut_card_is_unread_and_says_why(phone_reader, skin, shown, by):
    shot, row, above = cut(skin, shown)
    shot.picture[row:] = (200, 120, 40)
    reading = phone_reader.read(
        {"the bottom": shot.picture[:row], "the top": shot.picture[:row][::-1]}.get(by, shot.picture).copy()
    )
    assert {seen.card for seen in reading.cards if seen.sure} == set(above) and len(reading.cards) == len(above)
    assert reading.unread_doubts == (("cut-off",),) * (len(shot.cards) - len(above))


@pytest.mark.parametrize("skin", SKINS)
def test_a_card_that_has_lost_only_margin_is_read(phone_reader, skin):
    shot, row, _ = cut(skin, 0.92)
    reading = phone_reader.read(shot.picture[:row])
    assert tuple(seen.card for seen in reading.cards if seen.sure) == shot.cards
    assert not reading.unread
