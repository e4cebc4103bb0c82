from dataclasses import replace

import numpy as np
import pytest

from setsight.vision.annotate import annotate
from setsight.vision.wording import doubts, headline, set_name
from tests.helpers import scene_of


@pytest.fixture(scope="module")
def reading(reader, scene):
    return reader.read(scene.picture)


def doubting(reading, position):
    cards = list(reading.cards)
    cards[position] = replace(cards[position], confidence=0.6)
    return replace(reading, cards=tuple(cards))


def test_an_unsure_card_is_marked_and_named(reading, scene):
    position = next(p for p in range(12) if all(p not in members for members in reading.sets))
    untouched = scene.picture.copy()
    plain, marked = (annotate(scene.picture, r)[:900] for r in (reading, doubting(reading, position)))
    changed = np.argwhere((plain != marked).any(axis=2))[:, ::-1] / 1.25
    corners = np.array(reading.cards[position].corners)
    assert changed.min(axis=0) == pytest.approx(corners.min(axis=0), abs=15)
    assert changed.max(axis=0) == pytest.approx(corners.max(axis=0), abs=15)
    assert doubts(doubting(reading, position)) == [f"Not sure of card {position + 1}."]
    assert np.array_equal(scene.picture, untouched)


def test_an_unsure_card_joins_no_set(reading):
    position = reading.sets[0][0]
    assert doubting(reading, position).sets == tuple(members for members in reading.sets if position not in members)


def test_an_unread_card_is_placed_in_words(reading):
    unread = replace(reading, cards=(), unread=(reading.cards[0].corners,))
    assert headline(unread) == "Not sure whether there is a set"
    assert doubts(unread) == ["Cannot read 1 possible card (top left)."]


@pytest.mark.slow
@pytest.mark.parametrize("count", [0, 81])
def test_the_picture_stays_a_sensible_size(count, reader):
    picture = scene_of(count, size=(2304, 1296)).picture
    assert 900 < annotate(picture, reader.read(picture)).shape[0] < 1600


def test_sets_never_run_out_of_names():
    assert [set_name(position) for position in (0, 25, 26, 27)] == ["A", "Z", "AA", "AB"]
