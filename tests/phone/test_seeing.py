"""Whole games in virtual time, with the real reader looking at drawn screens."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from harness.virtual_phone import VirtualPhone, player_of, true_sight
from setsight.app.play import screen_reader
from setsight.game import DECK
from setsight.phone.board import Board, Sighting
from setsight.phone.link import Screen
from setsight.phone.looks import change, scored
from setsight.sim.figures import Figure
from setsight.sim.phone.app import App, Position
from setsight.sim.phone.draw import Painter
from setsight.sim.skin import FIND_A_SET, hsv
from setsight.vision.reading import Reading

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


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 900), (900, 1280)])
@pytest.mark.parametrize("score", range(1, 9))
def test_one_small_digit_of_a_score_is_seen_to_change(size, score):
    def showing(number):
        pixels = np.zeros((size[1], size[0], 3), np.uint8)
        cv2.putText(pixels, str(number), (400, 120), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255, 255, 255), 1, cv2.LINE_AA)
        return Board(Screen(pixels, 0), Reading(*size, ()), (), None)

    assert scored(showing(score), showing(score + 1), showing(score + 1))
    assert not scored(showing(score), showing(score), showing(score))
    assert not scored(showing(score), showing(score + 1), showing(score + 2)), "that is a clock"


def test_the_frames_of_its_neighbours_do_not_make_a_card_look_selected():
    app, painter = App(), Painter((540, 1200))
    app.start_game(0)
    plain = app.view(1)
    framed = replace(plain, cards=tuple(c._replace(selected=i in (0, 2)) for i, c in enumerate(plain.cards)))
    before, after = (Board.of(Screen(painter.draw(view), 0), true_sight(view), None) for view in (plain, framed))
    row = before.places[:3]
    assert [change(Sighting(before, place), after, row) > 5 for place in row] == [True, False, True]
