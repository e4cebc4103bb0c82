"""Cards that leave with no ruling become a question, with the likely cards filled in."""

from dataclasses import replace

import pytest

from harness.evening import Evening
from setsight.config.settings import Setup
from setsight.panel.score_wording import result

PAIR = Setup(players=["Ann@left", "Ben@right"])


def asked(evening):
    return [set(claim.likely_cards) for claim in evening.game.claims if claim.valid is None]


def without(cards, gone):
    return [card for card in cards if card not in gone]


@pytest.mark.slow
def test_a_set_with_a_card_just_dealt_is_asked_about_and_the_answer_gives_the_point():
    evening = Evening(PAIR)
    evening.take(evening.sets[0], "left")
    taken = evening.take_with_a_card_never_seen()
    evening.deal()
    assert (asked(evening), evening.state.scores) == ([taken], {"Ann": 1, "Ben": 0})
    said = evening.edit("credit", evening.game.questions[0], "Ben")
    assert said == "Turn 2 is now a set by Ben. Before: cards gone with no ruling."
    turns = evening.play_out()
    assert (evening.state.scores, evening.game.over, asked(evening)) == ({"Ann": turns + 1, "Ben": 1}, True, [])


def test_a_set_with_an_unsure_card_is_asked_about():
    evening = Evening(PAIR, table=[])
    taken = (dealt := Evening(PAIR)).sets[0]
    evening.lay(dealt.table, unsure=taken[:1])
    evening.lay([*without(dealt.table, taken), *dealt.deck[:3]])
    assert asked(evening) == [set(taken)]


def test_three_that_left_in_a_poor_view_are_asked_about_and_no_is_final():
    evening = Evening(PAIR)
    three = evening.no_set
    evening.lay(without(evening.table, three), bumped=True)
    evening.deal()
    assert asked(evening) == [set(three)]
    evening.edit("remove", evening.game.questions[0])
    evening.turn("left")
    assert [claim.valid for claim in evening.game.claims] == [True]


def test_the_winner_waits_for_a_question_that_could_change_it():
    evening = Evening(PAIR)
    evening.turn("left")
    evening.take_with_a_card_never_seen()
    evening.edit("stop")
    assert result(evening.game) == "1 question to answer"
    evening.edit("remove", evening.game.questions[0])
    assert result(evening.game) == "Winner: Ann"


def test_a_question_goes_when_its_cards_come_back():
    evening = Evening(PAIR)
    table = evening.table
    evening.take_with_a_card_never_seen()
    assert asked(evening)
    evening.lay([*evening.table, *without(table, evening.table)])
    assert evening.game.claims == ()


@pytest.mark.parametrize("answered", [False, True])
def test_a_set_whose_third_card_goes_later_counts_once(answered):
    evening = Evening(PAIR)
    taken = evening.sets[0]
    evening.lay([*without(evening.table, taken[:2]), evening.deck.pop(), evening.deck.pop()])
    assert asked(evening) == [set(taken)]
    if answered:
        evening.edit("credit", evening.game.questions[0], "Ann")
    evening.lay([*without(evening.table, taken), evening.deck.pop()])
    assert [claim.valid for claim in evening.game.claims] == [True]


@pytest.mark.slow
def test_the_last_set_is_asked_about_when_it_is_swept_up_with_the_rest():
    evening = Evening(PAIR)
    while evening.deck:
        evening.turn("left")
    sets = list(map(set, evening.sets))
    evening.lay([])
    assert asked(evening) and all(cards in sets for cards in asked(evening))


@pytest.mark.parametrize(
    "tables",
    [
        lambda table, deck: [table[2:], table],
        lambda table, deck: [table + deck[:2], table],
        lambda table, deck: [[]],
        lambda table, deck: [[next(c for n in (1, 2, 3) if (c := replace(table[0], number=n)) in deck), *table[1:]]],
    ],
    ids=["lifted", "dealt by mistake", "swept", "read anew"],
)
def test_nothing_is_asked_where_no_set_can_have_gone(tables):
    evening = Evening(PAIR)
    for table in tables(evening.table, evening.deck):
        evening.lay(table)
        assert evening.game.claims == ()


def test_a_junior_table_that_is_filled_up_after_two_sets_is_the_same_game():
    evening = Evening(PAIR.model_copy(update={"rules": "junior"}))
    evening.take(evening.sets[0], "left")
    evening.lay(evening.table[3:], bumped=True)
    evening.deal(6)
    assert (evening.state.scores["Ann"], len(evening.game.claims)) == (1, 2)
