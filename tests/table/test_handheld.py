from collections import Counter

import cv2
import numpy as np
import pytest

from benchmarks.handheld import shake, warps
from setsight.table.loop import Taken
from setsight.table.state import Answer
from tests.helpers import NO_SET, SHARED, needs_real_pictures
from tests.table.stories import EXTRA, Replay, Story, cells, centre

pytestmark = pytest.mark.slow
WITH_A_SET, SIZE = [*NO_SET[:11], EXTRA[0]], (1120, 630)
STEADY = Counter(photos=1, right_within_a_second=1)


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


def test_a_set_that_is_taken_goes_out_with_no_ruling(reader):
    story = Story(WITH_A_SET)
    story.film(8)
    for position in (0, 8, 11):
        story.table.lift(cells(12)[position])
    story.film(8)
    replay = Replay(shaken(story.pictures), reader.read)
    assert (replay.answers[7], replay.answers[-1]) == (Answer.SET, Answer.WAITING)
    assert not any(isinstance(event, Taken) for event in replay.events)


def test_a_camera_that_is_turned_away_shows_no_old_set(reader):
    story, bare = Story(WITH_A_SET), Story([])
    story.film(8)
    bare.film(15)
    replay = Replay(shaken(story.pictures + bare.pictures), reader.read)
    assert replay.states[7].lit and not replay.states[-1].lit


def test_once_it_is_propped_the_referee_is_back_and_the_answer_has_never_gone_out(reader):
    story = Story(WITH_A_SET)
    story.film(45)
    for cell in (cells(12)[position] for position in (0, 8, 11)):
        story.film(palm=centre(cell))
        story.table.lift(cell)
    story.film(5)
    replay = Replay(shaken(story.pictures[:8]) + story.pictures[8:], reader.read)
    assert set(replay.answers[5:45]) == {Answer.SET}
    assert [event.ruling.valid for event in replay.events if isinstance(event, Taken)] == [True]
