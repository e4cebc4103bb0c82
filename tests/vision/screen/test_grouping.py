"""Grouping cards by their likeness, and naming the groups."""

import numpy as np
import pytest

from setsight.game import DECK
from setsight.sim.scene import deal
from setsight.vision.model import DIMENSIONS
from setsight.vision.reading import SURE
from setsight.vision.screen.grouping import Namer, name_values, weigh_numbers

PLACES = np.eye(8)
VALUES = [0, 1, 2] * 4
NOBODY = np.zeros((0, 3))


def votes_for(values):
    return 0.1 + 0.7 * np.eye(3)[values]


def sure_names(points, votes, names=NOBODY, alike=5, unlike=-13):
    pairs = alike + (unlike - alike) * ((points[:, None] - points) ** 2).sum(axis=2) / 2
    return [int(row.argmax()) if row.max() >= SURE else None for row in name_values(pairs, votes, names)]


def test_a_group_takes_the_name_that_most_of_it_votes_for():
    assert sure_names(PLACES[VALUES], votes_for([1, *VALUES[1:]])) == VALUES


def test_groups_that_vote_for_one_name_are_still_told_apart():
    names = sure_names(PLACES[VALUES], votes_for([0] * 12))
    assert names == names[:3] * 4 and set(names) == {0, 1, 2}


@pytest.mark.parametrize("odd", [PLACES[3], PLACES[:2].mean(axis=0)], ids=["a fourth value", "between two values"])
def test_one_odd_card_is_the_only_unsure_one(odd):
    assert sure_names(np.vstack([PLACES[VALUES], odd]), votes_for([*VALUES, 0])) == [*VALUES, None]


def test_with_four_large_groups_two_are_unsure():
    assert sure_names(PLACES[[0, 1, 2, 3] * 3], votes_for(VALUES)).count(None) == 6


def test_a_board_may_lack_a_value():
    assert sure_names(PLACES[[0, 1, 0]], votes_for([2, 1, 2])) == [2, 1, 2]
    assert sure_names(PLACES[:1], votes_for([2])) == [2]


def test_two_groups_that_may_be_one_value_are_unsure_and_the_third_is_not():
    points = np.array([PLACES[0], PLACES[0] + 0.7 * PLACES[3], PLACES[2]])[VALUES]
    assert sure_names(points, votes_for(VALUES)) == [None, None, 2] * 4


def test_a_value_keeps_the_name_that_remembered_cards_gave_it_against_the_votes():
    assert sure_names(PLACES[[0, 1, 2, 0, 1, 2]], votes_for([0, 1, 2]), np.eye(3)[[1, 2, 0]]) == [1, 2, 0]


def test_remembered_cards_of_another_app_do_not_spoil_a_board():
    assert sure_names(PLACES[VALUES + [3, 4, 5] * 4], votes_for(VALUES), np.eye(3)[VALUES]) == VALUES


@pytest.mark.parametrize(("widths", "number"), [((30, 90, 30), 0), ((30, 90, 90), 2), ((90, 90, 90), None)])
def test_a_doubtful_number_is_settled_by_the_cards_whose_symbols_take_the_same_room(widths, number):
    chances = np.array([(1, 0, 0), (0, 0, 1), (0.5, 0, 0.5)])
    weighed = weigh_numbers(chances, np.array([(width, 70) for width in widths]))[2]
    assert (weighed.argmax() if weighed.max() >= SURE else None) == number


def test_a_value_that_has_left_the_board_is_remembered_so_two_kinds_of_stripe_stay_one_fill():
    def board(cards):
        points = 1.5 * np.eye(DIMENSIONS)[[card.digits[1:] for card in cards]]
        # The stripes of diamonds run another way.
        points[:, 1, 3] = [0.5 * (card.fill == "striped" and card.shape == "diamond") for card in cards]
        rows = np.concatenate([points, np.tile((0, 1.5), (len(cards), 3, 1))], axis=2).reshape(len(cards), 1, -1)
        return rows, 0.001 + 0.997 * np.eye(3)[[card.digits for card in cards]]

    namer, rest = Namer(), [card for card in deal(81, np.random.default_rng(0)) if card.fill != "solid"]
    for cards in (DECK[::7], rest[:12], rest[12:24], rest[24:36]):
        for _ in range(2):
            chances = namer.name(*board(cards))
    assert chances.max(axis=2).min() >= SURE > Namer().name(*board(cards)).max(axis=2).min()


def test_two_values_that_were_told_apart_before_are_sure_on_a_board_that_leaves_it_open():
    points = np.array([PLACES[0], PLACES[0] + 0.7 * PLACES[3], PLACES[2]])[VALUES + VALUES[:9]]
    assert sure_names(points, votes_for(VALUES), np.eye(3)[VALUES[:9]]) == VALUES
