import io
from dataclasses import replace

import numpy as np
import pytest
from rich.console import Console

from setsight.panel.faces import seen_face
from setsight.panel.lcd import LCD_SIZE, draw_lcd
from setsight.panel.leds import led_signals
from setsight.panel.matrix import matrix_frames
from setsight.panel.terminal import draw_text
from setsight.panel.wording import caption
from setsight.table.rulings import Tally
from setsight.table.state import Button, Mode
from tests.panel.tables import (
    AWKWARD,
    COUNTING,
    EVERY_SCREEN,
    FOUND,
    GAME_OVER,
    GOOD_CLAIM,
    HEARTS,
    JOINED_LATE,
    NONE,
    WRONG_CLAIM,
    taught,
)


def text(state, width=80, encoding="utf-8"):
    return draw_text(state, Console(file=io.TextIOWrapper(io.BytesIO(), encoding), width=width))


@pytest.mark.parametrize("name", ["good claim", "wrong claim", "game over"])
def test_each_part_of_the_panel_tells_it_alone(name):
    state, others = EVERY_SCREEN[name], [state for other, state in EVERY_SCREEN.items() if other != name]
    for shown in (led_signals, matrix_frames, draw_lcd):
        assert shown(state) not in map(shown, others)


@pytest.mark.parametrize(
    ("state", "first", "second"),
    [
        (GOOD_CLAIM, "Yes, a set!", "Found in 12 s"),
        (WRONG_CLAIM, "Not a set", "two red, one green; two diamonds, one squiggle"),
        (taught(WRONG_CLAIM, HEARTS), "Not a set", "two pink, one gold; two hearts, one moon"),
        (COUNTING, "Set 1 of 1", "7 sets taken | 48 in the deck"),
        (JOINED_LATE, "Set 1 of 1", "2+ sets taken"),
        (GAME_OVER, "Game over", "23 sets | Quickest 12 s | Average 12 s | 2 wrong claims"),
    ],
)
def test_the_words(state, first, second):
    assert (caption(state), text(state).plain.splitlines()[1]) == (first, second)


def test_an_empty_deck_is_never_to_be_dealt_from():
    assert caption(replace(NONE, tally=Tally(deck=0))) == "12 cards, no set so far"


def test_a_press_clears_a_ruling_and_gives_no_hint():
    assert replace(WRONG_CLAIM, mode=Mode.HINT).pressed(Button.HINT) == replace(FOUND, mode=Mode.HINT)


def test_a_ruling_shows_nothing_of_the_sets_that_are_left():
    with_a_set = replace(WRONG_CLAIM, mode=Mode.HINT)
    assert draw_lcd(with_a_set) == draw_lcd(replace(with_a_set, board=NONE.board))
    assert "[" not in text(with_a_set).plain.split("\n", 1)[1]


def test_a_taught_deck_gets_no_standard_word_symbol_or_ink():
    state = taught(WRONG_CLAIM, HEARTS)
    shown = text(state)
    layout = shown[shown.plain.index("\n") :]
    said = layout.plain + " ".join(str(span.style) for span in layout.spans)
    assert "2 pink" in said
    assert not any(word in said for word in ("red", "green", "purple", "magenta", "oval", "diamond", "squiggle"))
    for seen in state.board.cards:
        assert np.ptp(seen_face(seen, 56, 64), axis=2).max() < 10


def test_awkward_words_fit():
    state = taught(WRONG_CLAIM, AWKWARD)
    for encoding in ("utf-8", "ascii"):
        lines = text(state, 72, encoding).split()
        assert max(line.cell_len for line in lines) <= 72
        assert b"<b>x</b>" in "".join(line.plain for line in lines).encode(encoding)
    for size in (LCD_SIZE, LCD_SIZE[::-1]):
        for shown in (state, replace(state, ruling=None)):
            assert np.ptp(np.asarray(draw_lcd(shown, size))[:150, [0, -1]], axis=(0, 1)).max() == 0
