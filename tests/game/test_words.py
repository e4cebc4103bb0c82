import pytest

from setsight.game import DECK
from setsight.game.words import STANDARD_WORDS, Label, Words, stem

OWN = Words(("olive", "cyan", "light-blue"), ("solid", "dotted", "open"), ("heart", "cross", "berry"))


def test_every_card_survives_its_own_words():
    assert [OWN.card(OWN.parse(str(OWN.label(card)))) for card in DECK] == list(DECK)
    assert Words.from_dict(OWN.to_dict()) == OWN


@pytest.mark.parametrize("text", ["2 cyan dotted crosses", "Cross, dotted, CYAN, two", "dotted_2-cyan.cross"])
def test_known_words_come_in_any_order_case_and_number(text):
    assert str(OWN.card(OWN.parse(text))) == "2 green striped oval"


def test_new_words_take_the_places_that_are_left():
    assert STANDARD_WORDS.parse("3 blue solid stars") == Label(3, "blue", "solid", "stars")
    assert STANDARD_WORDS.parse("oval 1 blue hatched") == Label(1, "blue", "hatched", "oval")


@pytest.mark.parametrize("text", ["", "4 red solid oval", "red solid oval", "1 red solid big oval", "1 \x1b[0m a b"])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(ValueError, match="is not a card"):
        OWN.parse(text)


def test_only_a_word_and_its_plural_share_a_stem():
    for one, many in (("cross", "crosses"), ("berry", "berries"), ("tree", "trees"), ("box", "boxes"), ("key", "keys")):
        assert stem(one) == stem(many)
    assert len(set(map(stem, ["plane", "plan", "pine", "pin", "tree", "try"]))) == 6
