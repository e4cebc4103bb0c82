from collections import Counter

import cv2
import numpy as np
import pytest

from harness.scoring.handheld import shake, warps
from harness.stories import EXTRA, Replay, Story, cells, centre
from setsight.config.settings import TableSettings
from setsight.match.loop import Taken
from setsight.table.state import Answer
from tests.helpers import NO_SET, SHARED, needs_real_pictures
from tests.table.test_corrections import CELL, TRUE, Table, misreading

pytestmark = pytest.mark.slow
WITH_A_SET, SIZE = [*NO_SET[:11], EXTRA[0]], (1120, 630)
STEADY = Counter(photos=1, right_within_a_second=1)


def take_the_set(story):
    for cell in (cells(12)[position] for position in (0, 8, 11)):
        story.film(palm=centre(cell))
        story.table.lift(cell)


def shaken(pictures):
    moves = warps(SIZE, np.random.default_rng(0))
    return [cv2.warpAffine(picture, next(moves), SIZE, borderMode=cv2.BORDER_REFLECT) for picture in pictures]


@pytest.mark.parametrize("cards", [WITH_A_SET, NO_SET])
def test_the_answer_holds_and_stays_on_its_cards(reader, cards):
    story = Story(cards)
    assert +shake(story.pictures[story.film()], reader.read, 0, 25) == STEADY


@needs_real_pictures
def test_a_real_photo(reader):
    assert +shake(cv2.imread(str(SHARED / "data/tables/vidagy-set-board1.jpg")), reader.read, 0, 25) == STEADY


def test_a_set_that_is_taken_goes_out_and_is_ruled_on(reader):
    story = Story(WITH_A_SET)
    story.film(8)
    for position in (0, 8, 11):
        story.table.lift(cells(12)[position])
    story.film(8)
    replay = Replay(shaken(story.pictures), reader.read)
    assert (replay.answers[7], replay.answers[-1]) == (Answer.SET, Answer.WAITING)
    assert [event.ruling.valid for event in replay.events if isinstance(event, Taken)] == [True]


def test_a_card_under_a_hand_or_out_of_the_picture_gives_no_false_no_set(reader):
    story = Story([*NO_SET, EXTRA[0]])
    story.film(8)
    story.film(10, palm=centre((0, 4)) + 0.3 - 0.5j, shoulder=centre((0, 4)) + 8j)
    panned = [
        np.roll(np.pad(story.pictures[0], ((0, 0), (0, 400), (0, 0)), "edge"), 20 * n, 1)[:, :1120] for n in range(20)
    ]
    for pictures in (shaken(story.pictures), panned):
        answers = Replay(pictures, reader.read).answers
        assert Answer.SET in answers and Answer.NO_SET not in answers


def test_the_play_area_moves_with_the_cards(reader):
    story = Story([*NO_SET, *EXTRA])
    story.film(16)
    replay = Replay(story.pictures[:4] + shaken(story.pictures[4:]), reader.read, TableSettings(area=(0, 0, 0.66, 1)))
    assert {(state.answer, state.board.outside) for state in replay.states[2:]} == {(Answer.NO_SET, 3)}


def test_a_set_is_ruled_on_after_long_in_the_hand(reader):
    story = Story(WITH_A_SET)
    story.film(120)
    take_the_set(story)
    story.film(10)
    replay = Replay(shaken(story.pictures), reader.read)
    assert ([e.ruling.valid for e in replay.events if isinstance(e, Taken)], len(replay.boards[-1].quads)) == (
        [True],
        9,
    )


def test_three_that_are_no_set_are_not_ruled_on_while_the_camera_moves(reader):
    story = Story(WITH_A_SET)
    story.film(8)
    for cell in cells(3):
        story.table.lift(cell)
    story.film(8)
    replay = Replay(shaken(story.pictures), reader.read)
    assert len(replay.boards[-1].cards) == 9 and not any(isinstance(event, Taken) for event in replay.events)


def test_a_correction_moves_with_its_card(reader):
    table = Table(misreading(reader, 0.99))
    table.correct(CELL, TRUE)
    table.film(3)
    for step in range(1, 9):
        table.story.table.aim(0.1 * step, step / 2)
        table.film(1)
        assert table.sure == set(WITH_A_SET)


def test_the_wobble_of_a_bump_does_not_silence_the_referee(reader):
    story = Story(WITH_A_SET)
    story.film(10)
    take_the_set(story)
    story.film(3)
    replay = Replay(story.pictures[:3] + shaken(story.pictures[3:6]) + story.pictures[6:], reader.read)
    assert [event.ruling.valid for event in replay.events if isinstance(event, Taken)] == [True]


def test_a_camera_that_is_turned_away_shows_no_old_set(reader):
    story, bare = Story(WITH_A_SET), Story([])
    story.film(8)
    bare.film(15)
    replay = Replay(shaken(story.pictures + bare.pictures), reader.read)
    assert replay.states[7].lit and not replay.states[-1].lit


def test_once_it_is_propped_the_referee_is_back_and_the_answer_has_never_gone_out(reader):
    story = Story(WITH_A_SET)
    story.film(45)
    take_the_set(story)
    story.film(5)
    replay = Replay(shaken(story.pictures[:8]) + story.pictures[8:], reader.read)
    assert set(replay.answers[5:45]) == {Answer.SET}
    assert [event.ruling.valid for event in replay.events if isinstance(event, Taken)] == [True]
