from dataclasses import replace

import pytest
from rich.console import Console

from harness.evening import Evening
from setsight.app.buttons import ButtonActions
from setsight.config.page_settings import PageSettings
from setsight.config.settings import Settings
from setsight.panel.lcd import draw_lcd
from setsight.panel.terminal import draw_text
from setsight.table.state import Button, Mode

NEXT, HINT, MODE = Button.NEXT, Button.HINT, Button.MODE


@pytest.fixture
def evening(tmp_path):
    played = Evening()
    played.settings = lambda: PageSettings(Settings(), list, tmp_path / "page-settings.json")
    buttons = ButtonActions(played.session, played.settings())
    buttons.host, played.press = played.host, lambda *presses: list(map(buttons.press, presses))
    played.session.update(lambda state: replace(state, can_answer=True))
    return played


def text(evening):
    return draw_text(evening.state, Console(width=200)).plain


def test_next_goes_through_the_names_and_hint_gives_the_point(evening):
    evening.turn("top")
    screens = set()
    for _ in range(4):
        screens.add(draw_lcd(evening.state).tobytes())
        evening.press(NEXT)
    assert len(screens) == 4 and "Who took it?" in text(evening) and "Ann  Ben  Cy  [Di]  Later" in text(evening)
    evening.press(HINT)
    assert evening.state.scores == {"Ann": 0, "Ben": 0, "Cy": 0, "Di": 1} and "Who took it?" not in text(evening)


@pytest.mark.parametrize(("presses", "claims"), [(1, [True]), (5, [])])
def test_cards_that_left_with_no_ruling_get_a_name_or_a_no(evening, presses, claims):
    evening.take_with_a_card_never_seen()
    evening.press(*[NEXT] * presses, HINT)
    assert ([claim.valid for claim in evening.game.claims], evening.state.scores["Ann"]) == (claims, len(claims))


def test_a_new_question_does_not_take_the_answer_that_was_meant_for_the_one_on_show(evening):
    evening.turn("top")
    evening.press(NEXT, NEXT)
    evening.turn("top")
    evening.press(HINT)
    assert list(map(evening.game.name_of, evening.game.claims)) == ["Ben", None]


def test_a_question_that_is_put_off_gives_next_back_until_the_game_is_over(evening):
    evening.turn("top")
    while len(evening.sets) < 2:
        evening.deal()
    evening.press(*[NEXT] * 5, HINT)
    lit = evening.state.lit
    evening.press(NEXT)
    assert evening.state.lit != lit and len(evening.game.questions) == 1
    evening.edit("stop")
    evening.press(NEXT, HINT)
    assert evening.game.winners == ["Ann"]


def test_a_panel_that_cannot_show_the_names_gives_no_point(evening):
    evening.session.update(lambda state: replace(state, can_answer=False))
    evening.turn("top")
    evening.press(NEXT, NEXT, HINT)
    assert len(evening.game.questions) == 1


def test_the_buttons_reach_referee_mode_and_the_next_start_is_in_it(evening):
    evening.press(MODE, MODE, HINT, MODE)
    assert (evening.state.mode, evening.settings().current.panel.mode) == (Mode.REFEREE, "referee")
