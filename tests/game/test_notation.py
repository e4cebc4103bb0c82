import pytest

from setsight import Card
from setsight.game import DECK
from setsight.game.notation import PUZZLE, SHORT, WORDS, NotationError, broken_rules, read_cards


def cards_in(text):
    return [DECK[card.place] for card in read_cards(text)]


@pytest.mark.parametrize("notation", [WORDS, SHORT, PUZZLE], ids=lambda notation: notation.name)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_the_deck_survives_each_notation_in_any_case(notation, case):
    text = " ".join(map(notation.write, DECK))
    assert cards_in(case(text)) == list(DECK)
    assert " ".join(map(str, read_cards(case(text)))) == text


@pytest.mark.parametrize(
    "text",
    [
        "2sgo",
        "Two green striped ovals,",
        "2 striped, green oval",
        "2-green-striped-oval",
        "\u201c2 green stripes oval\u201d",
        "2cLg",
    ],
)
def test_one_card_has_many_spellings(text):
    assert cards_in(text) == [Card(2, "green", "striped", "oval")]


def test_words_and_short_cards_mix():
    assert [str(card) for card in read_cards("1FRD,2 red empty squiggles;3opo")] == [
        "1frd",
        "2 red open squiggle",
        "3opo",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 blue open oval", "'2 blue open oval' is not a card: 'blue' is not a color: use red, green or purple"),
        ("2 red oval 1 red open oval", "'2 red oval' is not a card: it needs a fill"),
        ("2 red green oval", "it needs a fill"),
        ("4 red open oval", "'4 red open oval' is not a card: 4 is not a number"),
        ("2 red open oval oval", "'oval' is not a card"),
        ("4sgo", "in short notation .* the number is 1, 2 or 3$"),
        ("3tSp", "in puzzle notation .* the color is r, g or b$"),
        ("3t0g", "in puzzle notation .* the fill is S, L or O$"),
        (
            "1ssd 2sgo",
            r"card: in short notation \(number, fill, color, shape\) the color is r, g or p$",
        ),
        ("3tSg 1ssd", r"card: in puzzle notation \(number, shape, fill, color\) the color is r, g or b$"),
        ("1ssd", "in short notation .*; in puzzle notation"),
        ("2gso 1frd", "in short notation .* the fill is f, s or o and the color is r, g or p$"),
        ("1xyz", "'1xyz' is not a card: write it like"),
        ("x" * 500, r"^'x{40}\.\.\.' is not a card"),
        ("2sgo 1frd 2 green striped ovals", "'2 green striped oval' is repeated"),
        ("2sgo 3tSg", "'2sgo' and '3tSg' do not mix"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(NotationError, match=cause):
        read_cards(text)


def test_broken_rules_use_the_words_of_the_notation():
    assert broken_rules(cards_in("1tSb 2tSb 3cSg"), PUZZLE) == [
        "color: two are blue, one is green",
        "shape: two are triangle, one is circle",
    ]
    assert broken_rules(cards_in("1tSb 2tSb 3tSb"), PUZZLE) == []
