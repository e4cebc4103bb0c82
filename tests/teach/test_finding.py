import cv2
import numpy as np
import pytest

from harness.crafted_decks import CRAFTED
from harness.owner import CENTRED
from harness.strange_decks import APP, DECKS, by_the_dozen, photographed
from setsight.game import DECK
from setsight.sim.screenshot import draw_screenshot
from setsight.teach.extraction import cut_at, cut_photo, cut_screen
from setsight.vision.geometry import contains, stack
from setsight.vision.medium import PHOTOS

pytestmark = pytest.mark.slow


def photo(deck, table, seed=7):
    """Its pixels, and the middle of each card in shares."""
    pixels, truth = next(photographed(by_the_dozen, (DECKS | CRAFTED)[deck][0], seed, surfaces=[table], shadow=True))
    return pixels, np.array([point for _, point in truth]) / pixels.shape[1::-1]


@pytest.mark.parametrize(
    ("deck", "table"),
    [("hearts", "pale wood"), ("houses", "white"), ("sweets", "white"), ("stamps", "wood"), ("stickers", "white")],
)
def test_each_card_is_cut_out_once_on_a_pale_table_in_shadow(deck, table):
    pixels, middles = photo(deck, table)
    holds = contains(stack([cut.corners for cut in cut_photo(pixels)]), middles, CENTRED)
    assert holds.shape == (12, 12) and (holds.sum(axis=0) == 1).all()


def test_coarsely_striped_symbols_are_not_cut_out_as_cards():
    pixels, middles = photo("hearts", "pale wood", seed=1)
    holds = contains(stack([cut.corners for cut in cut_photo(pixels)]), middles, CENTRED)
    assert holds.shape == (12, 12) and (holds.sum(axis=0) == 1).all()


def test_a_missed_card_is_cut_out_from_a_point_on_it_and_the_bare_table_is_not():
    pixels, middles = photo("hearts", "white")
    cut = cut_at(pixels, tuple(middles[0] + 0.015), PHOTOS)
    assert contains(cut.corners[None], middles[:1], CENTRED).all()
    assert cut_at(pixels, (0.04, 0.04), PHOTOS) is None


def screenshot(seed):
    rng = np.random.default_rng(seed)
    return draw_screenshot([DECK[index] for index in rng.permutation(len(DECK))[:12]], APP[0], rng)


def cut_cards(shot):
    """For each cut, which cards' middles it holds."""
    middles = (shot.boxes[:, :2] + shot.boxes[:, 2:]) / 2 / shot.picture.shape[1::-1]
    return contains(stack([cut.corners for cut in cut_screen(shot.picture)]), middles)


@pytest.mark.parametrize("seed", [8, 9, 12])
def test_buttons_of_a_cards_size_are_not_cut_out(seed):
    assert np.array_equal(cut_cards(screenshot(seed)), np.eye(12))


@pytest.mark.parametrize("strange", [range(12), [0, 5, 10]])
def test_cards_that_look_like_buttons_are_still_cut_out(strange):
    shot = screenshot(10)
    for left, top, right, bottom in shot.boxes[list(strange)].tolist():
        face = shot.picture[top + 10 : bottom - 10, left + 10 : right - 10]
        face[:] = APP[0].paper
        cv2.putText(face, "Menu", (6, len(face) // 2), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 2, cv2.LINE_AA)
    assert np.array_equal(cut_cards(shot), np.eye(12))
