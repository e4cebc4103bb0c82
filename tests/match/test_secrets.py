"""In hint mode and referee mode, nothing tells where a set lies before a hint is due."""

import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from harness.evening import Evening
from setsight import find_sets
from setsight.config.settings import Setup
from setsight.game import DECK
from setsight.game.words import Label
from setsight.panel.lcd import draw_lcd
from setsight.panel.leds import led_frames
from setsight.panel.matrix import matrix_frames
from setsight.panel.terminal import draw_text
from setsight.panel.wording import caption
from setsight.table.state import Answer, Button, Mode
from setsight.web.describe import describe_state
from setsight.web.describe_match import describe_match
from tests.helpers import NO_SET

HINT_AFTER = 45
POSITIONS = st.frozensets(st.integers(0, 11), max_size=2)
ACTIONS = st.one_of(
    st.tuples(st.just("point"), st.frozensets(st.integers(0, 11))),
    st.tuples(st.sampled_from(["lift", "cover"]), POSITIONS),
    st.tuples(st.just("wait"), st.integers(0, 5)),
    st.tuples(st.just("press"), st.sampled_from([Button.NEXT, Button.HINT])),
)


def with_a_set(seed):
    rng = random.Random(seed)
    return next(cards for cards in iter(lambda: rng.sample(DECK, 12), None) if find_sets(cards))


def act(evening, cards, action, value):
    chosen = [cards[position] for position in value] if action in ("lift", "cover") else []
    if action == "point":
        evening.session.update(lambda state: state.stirred(value))
    elif action == "wait":
        evening.wait(value)
    elif action == "press":
        if evening.state.mode == Mode.REFEREE or value == Button.NEXT:  # In hint mode, asking makes a hint due.
            evening.session.press(value)
    else:
        evening.lay(
            [card for card in cards if action == "cover" or card not in chosen], unsure=chosen * (action == "cover")
        )


def everything_but_the_faces(state, monkeypatch):
    """What each display gives, with every card drawn and named alike."""
    console = Console(file=io.StringIO(), width=120)
    with monkeypatch.context() as patch:
        patch.setattr("setsight.panel.lcd.seen_face", lambda *_: 255)
        patch.setattr("setsight.panel.terminal.own_words", lambda seen: Label(1, "", "", "card"))
        patch.setattr("setsight.vision.reading.SeenCard.__str__", lambda seen: "a card")
        page, text = describe_state(state, []), draw_text(state, console)
        lcd = draw_lcd(state).tobytes()
    places = [(thing["row"], thing["column"], thing["sure"]) for thing in page.pop("board")["things"]]
    matrix = [frame.tobytes() for frame in matrix_frames(state)]
    return page, places, describe_match(state), text.plain, text.spans, led_frames(state), matrix, lcd


@pytest.mark.slow
@pytest.mark.parametrize("mode", [Mode.HINT, Mode.REFEREE])
@settings(max_examples=60, deadline=None)
@given(seed=st.integers(0, 999), order=st.permutations(range(12)), actions=st.lists(ACTIONS, min_size=1, max_size=8))
def test_tables_that_differ_in_where_the_set_lies_look_the_same(mode, seed, order, actions):
    cards = with_a_set(seed)
    tables = [cards, [cards[position] for position in order], *[NO_SET] * (mode == Mode.REFEREE)]
    evenings = [Evening(Setup(hint_after=HINT_AFTER), mode, table=table) for table in tables]
    for action in actions:
        for evening, table in zip(evenings, tables, strict=True):
            act(evening, table, *action)
        first, *others = (everything_but_the_faces(one.state, pytest.MonkeyPatch()) for one in evenings)
        assert all(other == first for other in others)


def test_a_hint_outlasts_the_lifting_of_any_card():
    evening = Evening(Setup(), Mode.HINT, table=(cards := with_a_set(0)))
    evening.session.press(Button.HINT)
    lit = evening.state.lit
    for card in cards:
        evening.lay([other for other in cards if other != card])
        assert evening.state.lit == ()
        evening.lay(cards)
        assert evening.state.lit == lit != ()


def test_referee_mode_says_whether_and_then_where():
    evening, said = Evening(Setup(hint_after=HINT_AFTER), Mode.REFEREE, table=with_a_set(0)), []
    for seconds in (44, 1, 15, 15, 15, 60):
        evening.wait(seconds)
        said.append((caption(evening.state), len(evening.state.lit)))
    assert said[:3] == [("Find a set", 0), ("There is a set", 0), ("Hint 1 of 3", 1)]
    assert [lit for _, lit in said[3:]] == [2, 3, 3]
    evening.take(evening.sets[0])
    assert (evening.state.answer, evening.state.lit) == (Answer.WITHHELD, ())


@pytest.mark.parametrize("mode", [Mode.SHOW, Mode.HINT, Mode.AIM])
def test_the_wait_for_a_hint_begins_when_referee_mode_does(mode):
    evening = Evening(Setup(hint_after=HINT_AFTER), Mode.REFEREE, table=with_a_set(0))
    evening.session.update(lambda state: state.in_mode(mode))
    evening.wait(200)
    evening.session.update(lambda state: state.in_mode(Mode.REFEREE))
    evening.wait(HINT_AFTER - 1)
    assert (caption(evening.state), evening.state.lit) == ("Find a set", ())
    evening.wait(2)
    assert (caption(evening.state), evening.state.lit) == ("There is a set", ())


def test_a_shorter_wait_begins_when_it_is_chosen():
    evening = Evening(Setup(hint_after=600), Mode.REFEREE, table=with_a_set(0))
    evening.wait(200)
    evening.host.set_up(Setup(hint_after=10))
    evening.wait(9)
    assert (caption(evening.state), evening.state.lit) == ("Find a set", ())
    evening.wait(2)
    assert (caption(evening.state), evening.state.lit) == ("There is a set", ())


def test_a_stuck_table_is_told_so_and_a_wrong_claim_does_not_put_that_off():
    evening = Evening(Setup(hint_after=HINT_AFTER), Mode.REFEREE, table=NO_SET)
    evening.wait(20)
    evening.take(NO_SET[:3])
    assert caption(evening.state) == "Not a set"
    evening.lay(NO_SET)
    evening.wait(25)
    assert caption(evening.state) == "No set: deal 3 more"


@pytest.mark.slow
@pytest.mark.parametrize("ending", [lambda evening: evening.wait(HINT_AFTER), lambda evening: evening.lay([])])
def test_the_end_is_kept_back_until_a_hint_is_due_or_the_table_is_cleared(ending):
    evening = Evening(mode=Mode.REFEREE)
    evening.play_out()
    assert (evening.state.answer, describe_match(evening.state)["result"]) == (Answer.WITHHELD, None)
    ending(evening)
    assert (evening.state.answer, describe_match(evening.state)["result"]) == (Answer.GAME_OVER, "Winner: Ann")


@pytest.mark.parametrize("mode", [Mode.HINT, Mode.REFEREE])
def test_the_mode_button_leads_to_aim_mode_and_straight_back(mode):
    session, seen = Evening(mode=mode, table=with_a_set(0)).session, []
    for _ in range(4):
        session.press(Button.MODE)
        seen.append((session.state.mode, session.state.lit))
    assert seen == [(Mode.AIM, ()), (mode, ())] * 2


def test_aiming_in_a_refereed_game_does_not_tell_whether_there_is_a_set():
    states = [Evening(mode=Mode.REFEREE, table=table).state.in_mode(Mode.AIM) for table in (with_a_set(0), NO_SET)]
    with_one, without = (everything_but_the_faces(state, pytest.MonkeyPatch()) for state in states)
    assert with_one == without
