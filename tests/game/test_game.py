from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from setsight import Card, find_sets
from setsight.game import ATTRIBUTES, DECK, is_set, third_card


def differing(cards):
    return [len({getattr(card, attribute) for card in cards}) for attribute in ATTRIBUTES]


def test_every_card_survives_its_word_form():
    assert len(set(DECK)) == 81
    assert [Card.parse(str(card)).index for card in DECK] == list(range(81))
    assert Card.parse(" 2 Green  STRIPED ovals") == Card(2, "green", "striped", "oval")


@pytest.mark.parametrize(
    "text",
    ["2sgd", "2SGD", "2sLg", "two striped green diamonds", "2-green-stippled-rectangles", "02 green shaded rhombus"],
)
def test_parse_takes_what_the_command_takes(text):
    assert Card.parse(text) == Card(2, "green", "striped", "diamond")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4 red open oval", "4 is not a number"),
        ("1 blue open oval", "'blue' is not a color"),
        ("1 red open stars", "'stars' is not a shape"),
        ("1 red open", "not a card"),
        ("", "not a card"),
        ("2sgx", "the shape is d, o or s"),
        ("2sgo 1frd", "several cards"),
    ],
)
def test_a_bad_card_is_refused_by_name(text, cause):
    with pytest.raises(ValueError, match=cause):
        Card.parse(text)


def test_the_deck_holds_the_known_number_of_each_kind_of_set():
    kinds = Counter(differing([DECK[i] for i in found]).count(3) for found in find_sets(DECK))
    assert kinds == {1: 108, 2: 324, 3: 432, 4: 216}


@pytest.mark.slow
@given(st.lists(st.sampled_from(DECK), max_size=21))
def test_the_solver_agrees_with_the_rule_book_even_on_repeated_cards(cards):
    triples = combinations(range(len(cards)), 3)
    expected = [t for t in triples if 2 not in (counts := differing([cards[i] for i in t])) and 3 in counts]
    assert find_sets(cards) == expected


def test_two_cards_fix_the_third():
    first, second = Card.parse("1 red open oval"), Card.parse("2 red solid oval")
    assert str(third_card(first, second)) == "3 red striped oval"
    assert is_set(first, second, third_card(first, second))
    assert not is_set(first, first, first)
