import re
from dataclasses import replace
from itertools import combinations, count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from setsight.game import DECK, Card, Rules, find_sets, is_set
from setsight.game.rules import JUNIOR_RULES
from setsight.table.referee.phases import Phase, Referee
from setsight.table.rulings import Ruling, Sight
from setsight.vision.reading import SeenCard
from tests.helpers import NO_SET, ROOT

A_SET = [Card(number, "green", "solid", "squiggle") for number in (1, 2, 3)]
LAYOUT = A_SET + NO_SET[:9]
SPARE = NO_SET[9:]
WRONG = [LAYOUT[0], LAYOUT[4], LAYOUT[8]]


def without(cards, gone):
    return [card for card in cards if card not in gone]


class Table:
    """Shows the referee a layout every few seconds."""

    def __init__(self, *layouts, pace=3):
        self.referee, self._clock = Referee(), count(step=pace)
        for layout in layouts:
            self.show(layout)

    def show(self, cards, confidence=1.0, **sight):
        time = next(self._clock)
        seen = tuple(SeenCard(card, (), confidence) for card in cards)
        self.referee = self.referee.after(Sight(seen, time, time, **sight))
        return [({seen.card for seen in ruling.cards}, ruling.valid) for ruling in self.referee.rulings]

    @property
    def tally(self):
        return self.referee.tally


@pytest.fixture
def table():
    return Table([], LAYOUT)


def test_a_set_is_judged_counted_and_timed(table):
    table.show(LAYOUT)
    assert table.show(LAYOUT[3:] + SPARE) == [(set(A_SET), True)]
    assert (table.tally.times, table.tally.deck, table.tally.from_start) == ([6], 66, True)


def test_a_wrong_claim_does_not_restart_the_clock(table):
    assert table.show(without(LAYOUT, WRONG)) == [(set(WRONG), False)]
    assert table.show(LAYOUT) == []
    table.show(LAYOUT[3:])
    assert (table.tally.times, table.tally.wrong_claims, table.tally.deck) == ([9], 1, 69)


def test_a_set_is_judged_when_each_card_is_replaced_at_once(table):
    rulings = [table.show(LAYOUT[taken:] + SPARE[:taken]) for taken in (1, 2, 3)]
    assert rulings == [[], [], [(set(A_SET), True)]]


def test_two_sets_at_once():
    other = [Card(number, "green", "solid", "oval") for number in (1, 2, 3)]
    table = Table([], A_SET + other + NO_SET[:6])
    assert table.show(NO_SET[:6]) == [(set(A_SET), True), (set(other), True)]


def test_while_hands_move_a_set_is_ruled_on_and_nothing_else(table):
    assert table.show(without(LAYOUT, WRONG), settled=False) == table.show(LAYOUT[:4], settled=False) == []
    assert table.show(LAYOUT[3:] + SPARE[:1], settled=False) == [(set(A_SET), True)]
    assert (table.show(LAYOUT[3:] + SPARE), table.tally.deck) == ([], 66)


def test_a_card_that_was_only_glimpsed_completes_a_set_but_no_wrong_claim():
    layout = A_SET[:2] + NO_SET[:10]
    for glimpsed, rulings in ((A_SET[2], [(set(A_SET), True)]), (NO_SET[10], [])):
        table = Table([], layout)
        table.show([*layout, glimpsed], settled=False)
        assert table.show(layout[2:]) == rulings


def guess(card):
    return (SeenCard(card, (), 0.6),)


@pytest.mark.parametrize("with_it", [1, 2])
def test_an_unsure_card_that_is_taken_completes_a_set(with_it):
    table = Table([])
    table.show(LAYOUT[1:], doubts=1)
    rulings = table.show(LAYOUT[1 + with_it :], unsure_gone=guess(A_SET[0])) + table.show(LAYOUT[3:])
    assert rulings == [(set(A_SET), True)]
    assert (table.show(LAYOUT[3:] + SPARE), table.referee.questions, table.tally.deck) == ([], (), 66)


@pytest.mark.parametrize("read", [guess(NO_SET[10]), (None,)], ids=["misread", "unread"])
def test_two_cards_that_go_with_a_doubt_are_asked_about_and_accuse_nobody(read):
    table = Table([])
    table.show(LAYOUT[1:], doubts=1)
    assert table.show(LAYOUT[3:], doubts=2, unsure_gone=read) == []
    assert table.referee.questions == (tuple(A_SET[1:]),)
    assert table.show(LAYOUT[4:], doubts=2) == []


@pytest.mark.parametrize(("unsure", "accused"), [(NO_SET[0], False), (A_SET[2], True)])
def test_nobody_is_accused_over_a_card_that_may_still_lie_there_unsure(unsure, accused):
    table = Table([], NO_SET[:12])
    assert table.show(NO_SET[3:12], doubts=1, guesses={unsure}) == [(set(NO_SET[:3]), False)] * accused


def test_a_spot_in_the_cloth_that_goes_with_two_cards_of_a_whole_layout_completes_no_set():
    table = Table([], A_SET[:2] + NO_SET[:10])
    assert (table.show(NO_SET[:10], unsure_gone=guess(A_SET[2])), table.referee.questions) == ([], ())


def test_the_whole_set_among_five_cards_that_went_unseen_is_ruled_on(table):
    assert table.show(LAYOUT[5:] + without(DECK, LAYOUT)[:2]) == []
    assert table.show(LAYOUT[5:] + without(DECK, LAYOUT)[:5]) == [(set(A_SET), True)]
    assert table.referee.questions == (tuple(LAYOUT[3:5]),)


def test_a_set_that_is_taken_before_the_deal_is_whole_counts():
    table = Table([], LAYOUT[:8])
    assert table.show(LAYOUT[3:9]) == [(set(A_SET), True)]
    assert (table.show(LAYOUT[3:] + SPARE), len(table.tally.sets), table.tally.deck) == ([], 1, 66)


def test_a_first_set_with_a_card_that_was_never_found_is_asked_about():
    table = Table([], LAYOUT[1:], LAYOUT[3:], LAYOUT[3:] + SPARE)
    assert table.referee.questions == (tuple(A_SET[1:]),)


@pytest.mark.parametrize("dealt", [1, 2])
def test_two_cards_of_an_unjudged_set_are_not_blamed_on_the_next_player_of_a_short_layout(dealt):
    table = Table(LAYOUT[1:], LAYOUT[3:], LAYOUT[3:] + SPARE[:dealt])
    assert table.show(LAYOUT[4:] + SPARE[:dealt]) == []


def test_a_game_is_not_over_while_a_card_that_was_seen_before_is_unsure():
    table = Table()
    table.referee = Referee(rules=Rules(frozenset(A_SET + NO_SET[:3]), 6))
    table.show([])
    table.show(A_SET + NO_SET[:3])
    table.show(A_SET[1:] + NO_SET[:3], doubts=1)
    assert not table.tally.over


def test_two_whole_sets_among_eight_cards_that_went_unseen_are_ruled_on():
    other = [Card(number, "green", "solid", "oval") for number in (1, 2, 3)]
    table = Table([], A_SET + other + NO_SET[:6], NO_SET[2:6] + NO_SET[6:8])
    table.show([*NO_SET[2:], Card(1, "green", "open", "oval"), Card(2, "green", "open", "oval")])
    assert {ruling.names for ruling in table.tally.sets} == {frozenset(A_SET), frozenset(other)}


def test_only_a_settled_table_ends_a_game():
    table = Table()
    table.referee = Referee(rules=Rules(frozenset(A_SET + NO_SET[:3]), 6))
    table.show([])
    table.show(A_SET + NO_SET[:3])
    assert (table.show(NO_SET[:3], settled=False), table.tally.over) == ([(set(A_SET), True)], False)
    assert (table.show(NO_SET[:3]), table.tally.over) == ([], True)


def test_a_game_can_begin_before_the_dealer_has_left():
    table = Table([])
    table.show(LAYOUT, settled=False)
    assert (table.show(LAYOUT[3:]), table.tally.deck) == ([(set(A_SET), True)], 69)


def test_a_small_deck_that_is_dealt_again_is_a_new_game_however_like_the_last():
    table, won, rest = Table(), SOLID[:3], SOLID[3:]
    table.referee = Referee(rules=JUNIOR_RULES)
    for layout in ([], won + rest[:6], rest[:9], [], won[:1] + rest[4:12]):
        table.show(layout)
    assert (table.referee.games, table.tally.sets) == (2, ())


def test_a_set_that_is_put_back_counts_once(table):
    counts = [(table.show(layout), len(table.tally.sets))[1] for layout in (LAYOUT[3:], LAYOUT, LAYOUT[3:])]
    assert counts == [1, 0, 1]


def test_three_dealt_in_error_go_back_to_the_deck_unjudged(table):
    table.show(LAYOUT + SPARE)
    assert (table.show(LAYOUT), table.tally.deck) == ([], 69)


@pytest.mark.parametrize("extra", [1, 2])
@pytest.mark.parametrize("with_the_deal", [False, True])
def test_cards_too_many_that_are_taken_back_are_not_blamed_on_the_next_player(extra, with_the_deal):
    table = Table([], *[LAYOUT] * (not with_the_deal), LAYOUT + SPARE[:extra], LAYOUT)
    assert table.tally.deck == 69
    assert [table.show(LAYOUT[taken:]) for taken in (1, 2, 3)] == [[], [], [(set(A_SET), True)]]


def test_fourteen_cards_that_are_played_with_are_a_layout_like_any_other():
    layout = LAYOUT + SPARE[:2]
    table = Table([], layout, without(layout, WRONG), layout)
    assert [table.show(without(layout, WRONG[:taken])) for taken in (1, 2, 3)] == [[], [], [(set(WRONG), False)]]


def test_a_set_taken_one_by_one_from_thirteen_cards(table):
    table.show(LAYOUT + SPARE[:1])
    assert [table.show(LAYOUT[taken:] + SPARE[:1]) for taken in (1, 2, 3)] == [[], [], [(set(A_SET), True)]]
    assert table.tally.deck == 68


@pytest.mark.parametrize("refill", [0, 3])
def test_the_newest_three_of_twelve_are_a_claim_like_any_other(table, refill):
    table.show(LAYOUT[3:] + SPARE)
    assert table.show(LAYOUT[3:] + without(DECK, LAYOUT + SPARE)[:refill]) == [(set(SPARE), False)]


@pytest.mark.parametrize("kept", [1, 2])
def test_a_wrong_three_may_be_mended_into_a_set(table, kept):
    wrong = A_SET[:kept] + LAYOUT[4 : 7 - kept]
    assert table.show(without(LAYOUT, wrong)) == [(set(wrong), False)]
    assert table.show(LAYOUT[3:]) == [(set(A_SET), True)]
    assert table.show(LAYOUT[3:] + SPARE) == []
    assert (len(table.tally.sets), table.tally.wrong_claims, table.tally.deck) == (1, 1, 66)


def test_a_wrong_claim_among_nine_that_wait_for_the_deal(table):
    table.show(LAYOUT[3:])
    assert table.show(LAYOUT[6:]) == [(set(LAYOUT[3:6]), False)]
    assert table.show(LAYOUT[9:]) == table.show([]) == []


def test_a_glimpse_of_a_bare_table_is_no_start_of_a_game():
    assert Table([], LAYOUT, pace=0.3).tally.deck is None
    assert Table([], LAYOUT[:6], LAYOUT, pace=0.3).tally.deck == 69


def test_cards_that_come_into_view_as_the_camera_is_aimed_are_no_deal():
    table = Table(LAYOUT[:3])
    table.show(LAYOUT, bumped=True)
    assert (table.tally.from_start, table.tally.deck) == (False, None)


@pytest.mark.parametrize("doubt", [{"bumped": True}, {"interrupted": True}, {"hidden": frozenset(LAYOUT[-1:])}])
def test_a_poor_view_is_enough_for_a_set_but_not_to_accuse(doubt):
    assert Table(LAYOUT).show(without(LAYOUT, WRONG), **doubt) == []
    assert Table(LAYOUT).show(LAYOUT[3:], **doubt) == [(set(A_SET), True)]


def test_a_near_miss_that_one_misreading_would_explain_is_not_judged():
    near_miss = [*A_SET[:2], replace(A_SET[2], fill="open")]
    for confidence, rulings in ((0.92, []), (0.999, [(set(near_miss), False)])):
        table = Table()
        table.show(near_miss + NO_SET[:9], confidence)
        assert table.show(NO_SET[:9]) == rulings


def test_a_card_that_was_read_two_ways_accuses_nobody(table):
    assert table.show([replace(A_SET[0], color="red"), *LAYOUT[1:]]) == []
    assert (table.show(LAYOUT[3:]), table.tally.deck) == ([], 69)


def test_a_set_with_an_unread_card_is_not_judged_and_the_deck_stays_right():
    table = Table([])
    table.show(LAYOUT[1:], doubts=1)
    assert table.tally.deck == 69
    assert (table.show(LAYOUT[3:] + SPARE), table.tally.deck) == ([], 66)


def test_what_is_left_of_an_unjudged_set_is_not_blamed_on_the_next_player():
    table = Table([])
    table.show(LAYOUT[1:] + SPARE, doubts=1)
    assert table.show(LAYOUT[3:] + SPARE) == table.show(LAYOUT[4:] + SPARE) == []


def test_a_layout_that_vanishes_and_returns_is_the_same_game(table):
    table.show(LAYOUT[3:] + SPARE)
    assert table.show([]) == table.show(LAYOUT[3:] + SPARE) == []
    assert (len(table.tally.sets), table.tally.deck) == (1, 66)


def test_a_layout_that_changed_while_the_picture_was_lost_has_no_count(table):
    assert table.show(without(DECK, LAYOUT)[:12], interrupted=True) == []
    assert (table.tally.from_start, table.tally.deck) == (False, None)


def test_turns_that_were_missed_do_not_pass_for_a_new_game(table):
    table.show(LAYOUT[3:] + SPARE)
    assert table.show(SPARE + without(DECK, LAYOUT + SPARE)[:9]) == []
    assert table.tally.deck is None


def test_leftovers_that_are_cleared_three_at_a_time_are_no_claims():
    table = Table(NO_SET[:9])
    assert [table.show(NO_SET[:left]) for left in (6, 3, 0)] == [[], [], []]


@pytest.mark.parametrize(
    ("labels", "reasons"),
    [
        (["1 red solid oval", "2 green solid oval", "3 red solid oval"], ("two red, one green",)),
        (
            ["1 red open oval", "1 red solid diamond", "3 red solid diamond"],
            ("two with 1 symbol, one with 3", "two solid, one open", "two diamonds, one oval"),
        ),
    ],
)
def test_reasons(labels, reasons):
    assert Ruling(tuple(SeenCard(Card.parse(label), (), 1) for label in labels)).reasons == reasons


def claim(table, layout, cards, rng, refill=()):
    """Takes three cards at any pace, and checks that they alone are judged, once, as the last one leaves."""
    for taken in (1, 2):
        if rng.random() < 0.3:
            assert table.show(without(layout, cards[:taken])) == []
    assert table.show([*without(layout, cards), *refill]) == [(set(cards), is_set(*cards))]


def disturb(table, layout, rng):
    covered = rng.sample(layout, rng.randint(0, len(layout)))
    assert table.show(without(layout, covered), hidden=frozenset(covered)) == []
    assert table.show(rng.sample(layout, len(layout) - rng.randint(0, 2))) == []
    assert table.show(rng.sample(layout, len(layout)), bumped=rng.random() < 0.5) == []


def play_a_game(table, rng, from_start):
    deck = rng.sample(DECK, len(DECK) if from_start else 3 * rng.randint(4, 26))
    layout, won, wrong, newest = [], 0, 0, set()

    def deal(cards):
        dealt = [deck.pop() for _ in range(min(cards, len(deck)))]
        layout.extend(dealt)
        return dealt

    newest = deal(12)
    if from_start:
        assert table.show(layout[: rng.randint(0, 11)]) == []
    while True:
        assert table.show(layout) == []
        sets, tally = find_sets(layout), table.tally
        assert (len(tally.sets), tally.wrong_claims, tally.from_start) == (won, wrong, from_start)
        assert (tally.deck, tally.over) == ((len(deck), not (deck or sets)) if from_start else (None, False))
        if not (deck or sets):
            return layout
        if rng.random() < 0.2:
            disturb(table, layout, rng)
        # Three that were dealt beyond the twelve may be going back to the deck.
        extra = set(newest) if len(layout) > 12 else set()
        mistakes = [c for c in combinations(layout, 3) if not is_set(*c) and set(c) != extra]
        if mistakes and rng.random() < 0.2:
            claim(table, layout, rng.choice(mistakes), rng)
            wrong += 1
        elif sets:
            before, cards = list(layout), [layout[at] for at in rng.choice(sets)]
            layout[:] = without(layout, cards)
            dealt = deal(12 - len(layout))
            claim(table, before, cards, rng, dealt[: rng.randint(0, 3)])
            won, newest = won + 1, dealt or newest
        else:
            newest = deal(3)


@pytest.mark.slow
@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True), st.booleans())
def test_any_two_games_are_refereed_by_the_rules(rng, from_start):
    table = Table([]) if from_start else Table()
    leftovers = play_a_game(table, rng, from_start)
    while leftovers:
        leftovers = leftovers[rng.randint(1, 9) :]
        assert table.show(leftovers) == []
    play_a_game(table, rng, from_start=True)


@pytest.mark.slow
@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sets(st.sampled_from(DECK[:20])), st.sets(st.sampled_from(DECK[:20]), max_size=3))))
def test_whatever_it_sees_a_ruling_is_true_of_three_cards_that_came_and_went(sights):
    table, ever = Table(), set()
    for cards, hidden in sights:
        for taken, valid in table.show(cards, hidden=frozenset(hidden - cards)):
            assert (len(taken), valid) == (3, is_set(*taken))
            assert taken <= ever - cards
        ever |= cards
        assert table.tally.deck is None or table.tally.deck in range(len(DECK) - len(cards) + 1)


def test_the_phases_of_an_evening():
    table, phases = Table(), []
    for layout in ([], LAYOUT[:6], LAYOUT, [], LAYOUT):
        table.show(layout)
        phases.append(table.referee.phase)
    assert phases == ["bare", "dealing", "playing", "swept", "playing"]
    table.show([])
    table.show(LAYOUT[:5], interrupted=True)
    assert table.referee.phase == "starting"


def test_the_diagram_shows_each_phase():
    diagram = (ROOT / "docs/architecture.md").read_text().split("### The referee")[1].split("```")[1]
    assert set(re.findall(r"--> (\w+)", diagram)) == set(Phase)


SOLID = [card for card in DECK if card.fill == "solid"]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.permutations(SOLID))
def test_other_rules_give_another_count_and_another_end(deck):
    table, layout, deck = Table(), deck[:9], deck[9:]
    table.referee = Referee(rules=Rules(SOLID, 9))
    table.show([])
    while table.show(layout) == [] and (deck or find_sets(layout)):
        assert (table.tally.deck, table.referee.phase) == (len(deck), "playing")
        taken = [layout[at] for at in next(iter(find_sets(layout)), ())]
        layout = without(layout, taken)
        assert table.show(layout) == [(set(taken), True)] * bool(taken)
        if len(layout) < 9 or not taken:
            layout, deck = layout + deck[:3], deck[3:]
    assert (table.tally.deck, table.tally.over, table.referee.phase) == (0, True, "over")


def test_a_correction_is_neither_a_take_nor_a_deal():
    misread = replace(A_SET[0], color="red")
    table = Table([], [misread, *LAYOUT[1:]])
    assert (table.show(LAYOUT, corrections=((misread, A_SET[0]),)), table.tally.deck) == ([], 69)
    assert table.show(without(LAYOUT, WRONG)) == [(set(WRONG), False)]
    table.show(LAYOUT)
    assert (table.show([misread, *LAYOUT[3:], *SPARE[:2]]), table.tally.deck) == ([(set(A_SET), True)], 66)


def test_a_correction_that_makes_a_set_reopens_a_game_that_seemed_over():
    misread, table = replace(A_SET[0], color="red"), Table()
    table.referee = Referee(rules=Rules(frozenset([misread, *A_SET[1:]]), 3))
    table.show([])
    table.show([misread, *A_SET[1:]])
    assert table.referee.phase == "over"
    table.show(A_SET, corrections=((misread, A_SET[0]),))
    assert (table.referee.phase, table.tally.over) == ("playing", False)


def test_the_size_of_a_deal_follows_the_rules():
    assert replace(Referee(), rules=JUNIOR_RULES) == Referee(rules=JUNIOR_RULES)
    assert [replace(referee, rules=JUNIOR_RULES).full_deal for referee in (Referee(), Referee(15))] == [9, 9]
    assert Referee(15).after(Sight((), 0, 0)).rules == Rules(full_deal=15)
