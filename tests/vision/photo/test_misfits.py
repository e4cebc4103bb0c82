import numpy as np
import pytest

from setsight.vision.geometry import SQUARE
from setsight.vision.photo.candidates import Candidate
from setsight.vision.photo.confidence import doubt_misfits


def candidate_at(x, half_sides=(78, 50), number=3, chance=0.995, edges=False):
    quad = SQUARE * half_sides + (x, 0)
    attributes = np.eye(3)[[number - 1, 0, 0, 0]]
    return Candidate(quad, quad, edges, np.full(3, 200), attributes, chance, chance, chance)


CARDS = [candidate_at(200 * place) for place in range(4)]


@pytest.mark.parametrize(
    ("candidate", "sure"),
    [
        (candidate_at(800, number=1), True),
        (candidate_at(800, (50, 78), number=1), False),
        (candidate_at(800, (130, 50), number=1), False),
        (candidate_at(800, (130, 50), number=1, edges=True), True),
        (candidate_at(800, number=1, chance=0.95), False),
    ],
    ids=["a like form", "wider than long", "stretched", "its edges seen", "a middling lone symbol"],
)
def test_a_lone_symbol_must_imply_a_card_like_its_neighbours(candidate, sure):
    *cards, judged = doubt_misfits([*CARDS, candidate], [*CARDS, candidate])
    assert cards == CARDS
    assert (judged.confidence >= 0.9) == sure


def test_two_cards_are_too_few_to_go_by():
    candidates = [*CARDS[:2], candidate_at(800, (130, 50), number=1)]
    assert doubt_misfits(candidates, candidates) == candidates
