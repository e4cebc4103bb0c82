import numpy as np
import pytest

from harness.crafted_decks import CRAFTED
from harness.owner import CENTRED
from harness.strange_decks import DECKS, by_the_dozen, photographed
from setsight.teach.extraction import cut_at, cut_photo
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
