from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from harness.stories import EXTRA, centre, corners_at, reading_of, seen_in_grid
from setsight import Card
from setsight.config.settings import TableSettings
from setsight.table.layout.in_play import LayoutPrior, lay_out
from setsight.vision.reading import SeenCard
from tests.helpers import NO_SET

LAYOUT = seen_in_grid(NO_SET)
LAST_DEAL = [seen.corners for seen in LAYOUT]
WON = [Card(number, "green", "solid", "squiggle") for number in (1, 2, 3)]


def at(card, place, angle=np.pi / 2):
    return SeenCard(card, corners_at(place, angle), 0.99)


def column(cards, number):
    return [at(card, centre((row, number))) for row, card in enumerate(cards)]


def board(cards, unread=(), last_deal=(), played=None, **settings):
    return lay_out(reading_of(cards, unread), TableSettings(**settings), LayoutPrior(tuple(last_deal), played))


@pytest.mark.parametrize("last_deal", [(), LAST_DEAL])
@pytest.mark.parametrize(
    "aside",
    [
        [at(EXTRA[0], centre((1, 5)))],
        [at(EXTRA[0], centre((0, -2)), 0.3), at(EXTRA[1], centre((2, -2)), 1)],
        column(WON, 5),
        [at(card, centre((1, 5)) + 0.45j * step, 1.3) for step, card in enumerate(EXTRA)],
        [replace(at(EXTRA[0], centre((1, 6))), confidence=0.5)],
    ],
    ids=["a pile", "two piles", "a set laid out", "a fan", "a doubtful card"],
)
def test_won_cards_neither_join_a_set_nor_block_no_set(aside, last_deal):
    result = board(LAYOUT + aside, last_deal=last_deal)
    assert (result.verdict, len(result.cards)) == ("no-set", 12)


def test_a_pile_does_not_join_a_layout_that_has_thinned_out():
    thin = [LAYOUT[position] for position in (0, 2, 4, 6, 8, 9, 11)]
    assert set(board([*thin, at(EXTRA[0], centre((1, -2.3)))], last_deal=LAST_DEAL).cards) == set(thin)


def test_a_pile_that_is_out_of_line_does_not_join_a_short_layout_of_an_unknown_game():
    assert len(board([*LAYOUT[:9], at(EXTRA[0], centre((2.6, -1.8)), 0.3)]).cards) == 9


def test_a_pile_does_not_finish_a_deal():
    result = board([*LAYOUT[:11], at(EXTRA[0], centre((1, 5)))], last_deal=LAST_DEAL)
    assert (result.verdict, len(result.cards)) == ("waiting", 11)


@pytest.mark.parametrize("last_deal", [(), LAST_DEAL])
@pytest.mark.parametrize("number", [4, 4.4, 5])
def test_three_more_cards_are_in_play_even_a_little_apart(number, last_deal):
    result = board(LAYOUT + column(EXTRA, number), last_deal=last_deal)
    assert (result.verdict, len(result.cards)) == ("sets", 15)


@pytest.mark.parametrize("remembered", [False, True])
def test_an_empty_column_does_not_split_the_layout(remembered):
    full = seen_in_grid(NO_SET + EXTRA)
    result = board(full[:9] + full[12:], last_deal=[seen.corners for seen in full] * remembered)
    assert len(result.cards) == 12
    assert {place.column for place in result.places} == {0, 1, 2, 4}


def test_the_last_cards_of_a_game_are_told_from_the_piles():
    left = [LAYOUT[0], LAYOUT[8], LAYOUT[9]]
    assert set(board(left + column(WON, 6), last_deal=LAST_DEAL).cards) == set(left)
    assert board(column(WON, 6), last_deal=LAST_DEAL).verdict == "no-cards"


def test_a_layout_dealt_elsewhere_replaces_the_last():
    assert len(board(LAYOUT, last_deal=[corners_at(5 + 3j)]).cards) == 12


def test_only_an_unread_thing_by_the_layout_casts_doubt():
    assert board(LAYOUT, [corners_at(centre((1, 6)))]).verdict == "no-set"
    result = board(LAYOUT, [corners_at(centre((1, 4)))])
    assert result.verdict == "unsure"
    assert [(place.row, place.column) for place in result.unread_places] == [(1, 4)]


def test_the_area_leaves_cards_out():
    result = board(LAYOUT + column(EXTRA, 4), area=(0, 0, 0.62, 1))
    assert (result.verdict, len(result.cards)) == ("no-set", 12)


def test_a_spot_in_the_cloth_that_lies_askew_of_a_whole_deal_is_not_in_play():
    askew = corners_at(centre((1, 4)) + 0.2, 0.8)
    for result in (board([*LAYOUT, SeenCard(EXTRA[0], askew, 0.85)]), board(LAYOUT, [askew])):
        assert (result.verdict, len(result.quads)) == ("no-set", 12)


def test_a_card_that_lies_half_under_another_stays_in_play():
    assert board(LAYOUT, [corners_at(centre((2, 3)) + 0.5j)], LAST_DEAL).verdict == "unsure"


def test_a_clear_card_is_in_play_however_it_lies():
    assert board([*LAYOUT, at(EXTRA[0], centre((1, 4)) + 0.2, 0.8)]).verdict == "sets"


@pytest.mark.parametrize("last_deal", [(), LAST_DEAL])
def test_an_askew_thing_where_a_card_is_missing_is_pointed_at(last_deal):
    assert board(LAYOUT[:11], [corners_at(centre((2, 3)), 0.8)], last_deal).verdict == "unsure"


def test_a_smudge_between_two_cards_leaves_the_grid_alone():
    result = board(LAYOUT[:11], [corners_at(centre((0.5, 1)), 0)])
    assert {(place.row, place.column) for place in result.places} == set(np.ndindex(3, 4)) - {(2, 3)}
    assert [place.row for place in result.unread_places] == [None]


def test_the_last_cards_keep_the_places_that_they_were_dealt_to():
    result = board([LAYOUT[0], LAYOUT[11]], last_deal=LAST_DEAL)
    assert [(place.row, place.column) for place in result.places] == [(0, 0), (2, 3)]


def test_three_more_cards_may_be_a_set_unless_they_have_been_played():
    table = LAYOUT + column(WON, 5)
    assert len(board(table, last_deal=LAST_DEAL, played=frozenset(NO_SET)).cards) == 15
    assert len(board(table, last_deal=LAST_DEAL, played=frozenset(NO_SET + WON)).cards) == 12


def test_piles_in_a_row_are_known_by_their_top_cards():
    assert len(board(LAYOUT + column(EXTRA, 5), last_deal=LAST_DEAL, played=frozenset(NO_SET + EXTRA)).cards) == 12


@pytest.mark.parametrize("last_deal", [(), LAST_DEAL])
def test_many_won_sets_laid_out_do_not_become_the_layout(last_deal):
    won = [
        at(Card(number, "green", fill, shape), centre((number - 1, 8 + place)))
        for place, (fill, shape) in enumerate(product(("solid", "open"), ("oval", "squiggle")))
        for number in (1, 2, 3)
    ]
    assert set(board(LAYOUT[:9] + won, last_deal=last_deal).cards) == set(LAYOUT[:9])
