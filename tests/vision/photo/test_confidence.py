import numpy as np
import pytest

from setsight.vision.geometry import SQUARE
from setsight.vision.photo.candidates import Candidate
from setsight.vision.photo.confidence import could_hide_a_symbol, with_exposure_doubt

# Two red open diamonds, with a faint chance of purple and of stripes.
ATTRIBUTES = np.array([[0, 1, 0], [0.99, 0, 0.01], [0, 0.02, 0.98], [1, 0, 0]])


def candidate_at(x=300, paper=(200, 200, 200)):
    quad = SQUARE * (100, 64) + (x, 200)
    return Candidate(quad, quad, False, np.array(paper), ATTRIBUTES, 1, 1, 0.97)


@pytest.mark.parametrize(
    ("paper", "sure_of_color", "sure_of_fill"),
    [((240, 240, 240), True, True), ((200, 240, 255), False, True), ((255, 255, 255), False, False)],
)
def test_clipped_paper_casts_doubt_on_red_and_on_open(paper, sure_of_color, sure_of_fill):
    (doubted,) = with_exposure_doubt(ATTRIBUTES[None], [candidate_at(paper=paper)])
    assert (doubted.max(axis=1) > 0.9).tolist() == [True, sure_of_color, sure_of_fill, True]
    assert np.allclose(doubted.sum(axis=1), 1)


def test_a_count_stands_only_if_half_of_one_more_symbol_would_show():
    assert could_hide_a_symbol([candidate_at(x) for x in (75, 90, 300, 525)], (600, 400)).tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize("red", [0.51, 0.6, 0.75, 0.9])
def test_a_doubt_never_makes_a_card_surely_another(red):
    attributes = ATTRIBUTES.copy()
    attributes[1] = (red, 0, 1 - red)
    (doubted,) = with_exposure_doubt(attributes[None], [candidate_at(paper=(255, 255, 255))])
    assert doubted[1].tolist() == pytest.approx([0.5, 0, 0.5])
