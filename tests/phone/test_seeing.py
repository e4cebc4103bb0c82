"""Whole games in virtual time, with the real reader looking at drawn screens."""

from dataclasses import replace

import pytest

from setsight.app.play import screen_reader
from setsight.game import DECK
from setsight.sim.figures import Figure
from setsight.sim.phone.app import Position
from setsight.sim.skin import FIND_A_SET, hsv
from tests.phone.virtual import VirtualPhone, player_of

OTHER_APP = replace(
    FIND_A_SET,
    inks=(hsv(4, 0.7, 0.95), hsv(36, 0.85, 1), hsv(207, 0.75, 0.95)),
    figures=tuple(map(Figure, ("rectangle", "oval", "triangle"))),
    paper=(20, 20, 20),
    symbol_size=(0.22, 0.42),
    spacing="centred",
    selection="tint",
    selection_color=(90, 60, 60),
)
SHORT_GAME = Position(DECK[::7], DECK[1::14])


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"position": Position(DECK[:21])},
        {"position": SHORT_GAME, "animation": 0.2, "lost_tap_share": 0.2, "jitter": (0.03, 0.12)},
        {"skin": OTHER_APP, "size": (450, 1000), "seed": 1},
    ],
    ids=["defaults", "21 cards", "rough", "another skin"],
)
def test_a_game_is_finished_without_a_wrong_tap(options):
    phone = VirtualPhone(**options)
    report = player_of(phone, screen_reader("phone")).play_game()
    (game,) = phone.app.results
    assert report.finished and game.finished
    assert (report.sets, game.wrong_triples, game.stray_taps) == (game.sets, 0, 0)
