"""Grouping cards by their embeddings, and naming the groups."""

import numpy as np
import pytest

from setsight.vision.reading import SURE
from setsight.vision.screen.contrasts import confirm_numbers, name_values

PLACES = 6 * np.eye(8)
VALUES = [0, 1, 2] * 4


def votes_for(values):
    return np.log(0.1 + 0.7 * np.eye(3)[values])


def sure_names(embeddings, votes):
    return [int(row.argmax()) if row.max() >= SURE else None for row in name_values(embeddings, votes)]


def test_a_group_takes_the_name_that_most_of_it_votes_for():
    assert sure_names(PLACES[VALUES], votes_for([1, *VALUES[1:]])) == VALUES


def test_groups_that_vote_for_one_name_are_still_told_apart():
    names = sure_names(PLACES[VALUES], votes_for([0] * 12))
    assert names == names[:3] * 4 and set(names) == {0, 1, 2}


@pytest.mark.parametrize("odd", [PLACES[3], PLACES[:2].mean(axis=0)], ids=["a fourth value", "between two values"])
def test_one_odd_card_is_the_only_unsure_one(odd):
    assert sure_names(np.vstack([PLACES[VALUES], odd]), votes_for([*VALUES, 0])) == [*VALUES, None]


def test_with_four_large_groups_nothing_is_sure():
    assert set(sure_names(PLACES[[0, 1, 2, 3] * 3], votes_for(VALUES))) == {None}


@pytest.mark.parametrize(("widths", "sure"), [((0.3, 0.9, 0.3), True), ((0.3, 0.9, 0.9), False), ((0.9,) * 3, False)])
def test_a_doubtful_number_is_borne_out_only_by_symbols_that_take_the_same_room(widths, sure):
    chances = np.array([(0.999, 0, 0), (0, 0, 0.999), (0.6, 0, 0)])
    confirmed = confirm_numbers(chances, np.array([(width, 0.7) for width in widths]))
    assert confirmed.argmax(axis=1).tolist() == [0, 2, 0] and (confirmed[2, 0] >= SURE) == sure


def test_a_board_may_lack_a_value():
    assert sure_names(PLACES[[0, 1, 0]], votes_for([2, 1, 2])) == [2, 1, 2]
    assert sure_names(PLACES[:1], votes_for([2])) == [2]
