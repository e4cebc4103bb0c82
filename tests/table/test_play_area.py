"""Cards outside the play area are not in play, and everything that describes the table says so."""

import io
from dataclasses import replace

import numpy as np
import pytest
from rich.console import Console

from harness.stories import Replay, Story, cells
from setsight.config.settings import TableSettings
from setsight.panel.lcd import BANNER_HEIGHT, draw_lcd
from setsight.panel.terminal import draw_text
from setsight.panel.wording import caption
from setsight.table.state import Mode
from setsight.web.describe import describe_state
from tests.helpers import NO_SET
from tests.panel.tables import EMPTY, WAITING


@pytest.mark.slow
def test_cards_that_are_dealt_outside_it_are_counted(reader):
    story = Story([])
    story.film(3)
    for cell, card in zip(cells(12), NO_SET, strict=True):
        story.put(cell, card)
    story.film(14)
    replay = Replay(story.pictures, reader.read, TableSettings(area=(0.8, 0, 1, 1)), fps=1)
    assert [(event.to_dict()["verdict"], event.to_dict()["outside"]) for event in replay.events] == [
        ("no-cards", 0),
        ("no-cards", 12),
    ]
    assert caption(replay.states[-1]) == "No cards in the area"


@pytest.mark.parametrize("inside", [EMPTY, WAITING], ids=["none inside", "nine inside"])
def test_each_display_mentions_them(inside):
    state, words = inside.with_board(replace(inside.board, outside=3)), "Not in play: 3 cards outside the play area."
    assert words in draw_text(state, Console(file=io.StringIO(), width=80)).plain
    assert (describe_state(state, [])["outside"], describe_state(inside, [])["outside"]) == (words, "")
    assert not np.array_equal(*(np.asarray(draw_lcd(one))[:-BANNER_HEIGHT] for one in (state, inside)))
    assert caption(state.in_mode(Mode.AIM)) == f"{len(inside.board.cards)} cards in, 3 outside"
