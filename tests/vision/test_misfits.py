import numpy as np
import pytest

from setsight.vision.geometry import SQUARE
from setsight.vision.looks import Look
from setsight.vision.misfits import doubt_misfits


def look_at(x, half_sides=(78, 50), number=3, chance=0.995, edges=False):
    quad = SQUARE * half_sides + (x, 0)
    attributes = np.eye(3)[[number - 1, 0, 0, 0]]
    return Look(quad, quad, edges, np.full(3, 200), attributes, chance, chance, chance)


CARDS = [look_at(200 * place) for place in range(4)]


@pytest.mark.parametrize(
    ("look", "sure"),
    [
        (look_at(800, number=1), True),
        (look_at(800, (50, 78), number=1), False),
        (look_at(800, (130, 50), number=1), False),
        (look_at(800, (130, 50), number=1, edges=True), True),
        (look_at(800, number=1, chance=0.95), False),
    ],
    ids=["a like form", "wider than long", "stretched", "its edges seen", "a middling lone symbol"],
)
def test_a_lone_symbol_must_imply_a_card_like_its_neighbours(look, sure):
    *cards, judged = doubt_misfits([*CARDS, look], [*CARDS, look])
    assert cards == CARDS
    assert (judged.confidence >= 0.9) == sure


def test_two_cards_are_too_few_to_go_by():
    looks = [*CARDS[:2], look_at(800, (130, 50), number=1)]
    assert doubt_misfits(looks, looks) == looks
