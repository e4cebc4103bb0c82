"""Sequences made from the real photos: a board, a hand that passes over it, and the same board again."""

import cv2
import numpy as np
import pytest

from harness.photos import labelled_photos
from harness.stories import ARM, Replay
from setsight import Card, find_sets
from setsight.table.state import Answer
from tests.helpers import SHARED, needs_real_pictures

pytestmark = needs_real_pictures
HARD = {"overlap", "blur", "low-res", "euro-deck"}


def filmed(photo, labels, rng):
    photo = cv2.resize(
        photo, None, fx=(scale := min(1, 1400 / max(photo.shape))), fy=scale, interpolation=cv2.INTER_AREA
    )
    height, width = photo.shape[:2]
    places = np.array([complex(x * width, y * height) for x, y, _ in labels["cards"]])
    pitch = np.median(np.sort(np.abs(places[:, None] - places), axis=1)[:, 1])
    shoulder, palm = complex(width / 2, 2 * height), places[rng.integers(len(places))]
    passing, resting = (ARM.drawn_over(photo, shoulder, palm + 1j * short * pitch, pitch) for short in (1.5, 0))
    grain = [rng.integers(-3, 4, photo.shape, np.int8) for _ in range(3)]
    pictures = [photo] * 3 + [passing] + [resting] * 4 + [passing] + [photo] * 5
    return [cv2.add(picture, grain[number % 3], dtype=cv2.CV_8U) for number, picture in enumerate(pictures)]


@pytest.fixture(scope="module")
def replays(reader):
    rng = np.random.default_rng(0)
    return [
        (Replay(filmed(photo, labels, rng), reader.read), [Card.parse(card[2]) for card in labels["cards"]], labels)
        for photo, labels in labelled_photos(SHARED / "data")
        if len(labels["cards"]) >= 12 and not HARD & set(labels["tags"])
    ]


def test_nothing_wrong_is_ever_lit(replays):
    for replay, truth, labels in replays:
        for state in replay.states:
            lit = {state.board.cards[position].card for position in state.lit}
            assert lit <= set(truth), labels["file"]
            assert state.answer != Answer.NO_SET or not find_sets(truth), labels["file"]


def test_the_answer_is_back_within_three_frames_and_stays(replays):
    right = [
        set(replay.answers[-3:]) == {Answer.SET if find_sets(truth) else Answer.NO_SET} for replay, truth, _ in replays
    ]
    assert np.mean(right) >= 0.9


def test_the_whole_layout_is_in_play(replays):
    whole = [{seen.card for seen in replay.boards[-1].cards} == set(truth) for replay, truth, _ in replays]
    assert np.mean(whole) >= 0.9
