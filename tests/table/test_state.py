from dataclasses import replace
from itertools import product

import numpy as np

from harness.stories import EXTRA, reading_of, seen_in_grid
from setsight import Card
from setsight.config.settings import TableSettings
from setsight.table.layout.in_play import lay_out
from setsight.table.state import Answer, Button, Mode, TableState
from setsight.vision.symbol_pictures import SYMBOL_SIZE, SymbolPicture
from tests.helpers import NO_SET
from tests.panel.tables import HEARTS


def board_of(cards, **settings):
    return lay_out(reading_of(seen_in_grid(cards)), TableSettings(**settings))


def lit_cards(state):
    return [state.board.cards[position].card for position in state.lit]


WITH_SETS = TableState().with_board(board_of(NO_SET + EXTRA))


def test_too_few_cards_or_a_half_done_deal_is_waiting():
    verdicts = [board_of(cards).verdict for cards in ([], NO_SET[:9], NO_SET[:11], NO_SET, NO_SET + EXTRA[2:])]
    assert verdicts == ["no-cards", "waiting", "waiting", "no-set", "waiting"]
    assert board_of(NO_SET[:9], full_deal=9).verdict == "no-set"


def test_a_taught_decks_symbols_outlast_a_lost_picture():
    symbols = (SymbolPicture.of(HEARTS.label(NO_SET[0]), np.zeros((*SYMBOL_SIZE[::-1], 3), np.uint8)),)
    assert TableState(symbols=symbols).forgotten("no camera").symbols == symbols


def test_next_goes_through_every_set_and_round():
    state, shown = WITH_SETS, []
    for _ in WITH_SETS.board.sets:
        shown.append(state.lit)
        state = state.pressed(Button.NEXT)
    assert len(shown) > 1
    assert tuple(shown) == WITH_SETS.board.sets
    assert state == WITH_SETS


def test_hint_mode_gives_one_card_a_press():
    state, counts = WITH_SETS.pressed(Button.MODE), []
    for _ in range(5):
        counts.append(len(state.lit))
        state = state.pressed(Button.HINT)
    assert (state.mode, state.answer, counts) == (Mode.HINT, Answer.SET, [0, 1, 2, 3, 3])
    assert state.pressed(Button.NEXT).lit == ()


def test_only_a_choice_that_is_offered_leads_to_show_mode():
    aiming = replace(WITH_SETS.in_mode(Mode.REFEREE).in_mode(Mode.AIM), link="https://192.168.1.5:8181/")
    quiet = [aiming.in_mode(Mode.HINT), aiming.in_mode(Mode.REFEREE), aiming]
    quiet += [aiming.pressed(Button.NEXT), aiming.forgotten("no camera")]
    ways = [(state, *two) for state in quiet for two in product(Button, Button)]
    ways = [way for way in ways if way[0].pressed(way[1]).pressed(way[2]).mode == Mode.SHOW]
    assert ways == [(aiming, Button.HINT, Button.MODE)]
    assert [state for state in quiet if state.offers_modes] == [aiming]


def test_the_buttons_reach_every_mode_from_aim_mode():
    state, reached = WITH_SETS.pressed(Button.MODE).pressed(Button.MODE), []
    for _ in range(4):
        reached.append(state.pressed(Button.MODE).mode)
        state = state.pressed(Button.HINT)
        assert state.lit == ()
    assert reached == [Mode.HINT, Mode.REFEREE, Mode.SHOW, Mode.HINT]


def test_the_set_on_show_outlasts_other_changes():
    second = WITH_SETS.pressed(Button.NEXT)
    others = [card for card in NO_SET + EXTRA if card not in lit_cards(second)]
    assert set(lit_cards(second.with_board(board_of(others[1:] + lit_cards(second))))) == set(lit_cards(second))


def test_hints_do_not_spoil_the_next_board():
    hinted = WITH_SETS.pressed(Button.MODE).pressed(Button.HINT)
    assert hinted.with_board(hinted.board).lit == hinted.lit
    lifted = hinted.with_board(board_of(rest := [card for card in NO_SET + EXTRA if card not in lit_cards(hinted)]))
    assert (lifted.answer, lifted.lit) == (Answer.LOOKING, ())
    after = lifted.with_board(board_of([*rest, Card(3, "purple", "solid", "squiggle")]))
    assert (after.answer, after.lit) == (Answer.SET, ())


def test_a_set_stays_lit_until_one_of_its_cards_is_touched():
    elsewhere = frozenset(range(15)) - set(WITH_SETS.lit)
    assert WITH_SETS.stirred(elsewhere).lit == WITH_SETS.lit
    touched = WITH_SETS.stirred(frozenset(WITH_SETS.lit[:1])).stirred(frozenset())
    assert (touched.answer, touched.lit) == (Answer.LOOKING, ())


def test_no_set_goes_at_the_first_stir():
    state = TableState().with_board(board_of(NO_SET))
    assert (state.answer, state.stirred(frozenset()).answer) == (Answer.NO_SET, Answer.LOOKING)
