"""Grouping cards by their embeddings, and naming the groups."""

import numpy as np
import pytest

from setsight.vision.reading import SURE
from setsight.vision.screen.contrasts import name_values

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


def test_a_board_may_lack_a_value():
    assert sure_names(PLACES[[0, 1, 0]], votes_for([2, 1, 2])) == [2, 1, 2]
    assert sure_names(PLACES[:1], votes_for([2])) == [2]
