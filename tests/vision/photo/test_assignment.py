import numpy as np
import pytest

from setsight.game import DECK
from setsight.vision.photo.assignment import assign_cards


def one_solid_diamond(red, green, purple):
    return [[1, 0, 0], [red, green, purple], [1, 0, 0], [1, 0, 0]]


def settled(*colors):
    indices, confidences = assign_cards(np.array([one_solid_diamond(*color) for color in colors], float))
    return [DECK[index].color for index in indices], confidences


def test_without_a_clash_nothing_changes():
    colors, confidences = settled((0.8, 0, 0.2), (0, 1, 0))
    assert colors == ["red", "green"]
    assert confidences == pytest.approx([0.8, 1], abs=0.002)


def test_a_clash_goes_to_the_surer_card():
    colors, confidences = settled((0.7, 0, 0.3), (0.9999, 0, 0.0001))
    assert colors == ["purple", "red"]
    assert confidences.min() > 0.95


def test_a_close_clash_leaves_both_in_doubt():
    colors, confidences = settled((0.8, 0, 0.2), (0.9, 0, 0.1))
    assert colors == ["purple", "red"]
    assert confidences == pytest.approx(0.18 / (0.18 + 0.08), abs=0.02)


def test_a_clear_card_is_not_confidently_renamed_to_make_room():
    colors, confidences = settled((0.995, 0, 0.005), (1, 0, 0))
    assert colors == ["purple", "red"]
    assert confidences[0] < 0.7


def test_even_81_identical_looks_give_81_different_cards():
    indices, confidences = assign_cards(np.array([one_solid_diamond(1, 0, 0)] * 81, float))
    assert sorted(indices) == list(range(81))
    assert confidences.max() < 0.5
