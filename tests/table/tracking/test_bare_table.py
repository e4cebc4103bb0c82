from dataclasses import replace

import cv2
import numpy as np
import pytest

from harness.stories import Replay, Story, cells
from setsight.vision.reading import Doubt
from tests.helpers import NO_SET

SIZE = (1120, 630)


@pytest.fixture(scope="module")
def table(reader):
    """A bare picture, one of twelve cards, and one with the first of them gone; and where that one lay."""
    story = Story([])
    story.film()
    for cell, card in zip(cells(12), NO_SET, strict=True):
        story.put(cell, card)
    story.film()
    story.table.lift((0, 0))
    story.film()
    place = next(seen.corners for seen in reader.read(story.pictures[1]).cards if seen.card == NO_SET[0])
    return *story.pictures, place


def doubting(reader, place):
    """A reader that cannot make out what lies at this place."""

    def read(picture):
        reading = reader.read(picture)
        cards = tuple(seen for seen in reading.cards if seen.card != NO_SET[0])
        return replace(reading, cards=cards, unread=(place,), unread_doubts=((Doubt.COVERED,),)) if cards else reading

    return read


def unread_at_last(reader, place, first, last):
    return len(Replay([first] * 3 + [last] * 8, doubting(reader, place)).boards[-1].reading.unread)


@pytest.mark.slow
def test_a_doubt_is_dropped_only_where_the_table_looks_as_it_did_bare(reader, table):
    bare, dealt, vacated, place = table
    assert unread_at_last(reader, place, bare, vacated) == 0
    assert unread_at_last(reader, place, bare, dealt) == 1
    assert unread_at_last(reader, place, vacated, vacated) == 1


@pytest.mark.slow
def test_glare_that_was_there_before_the_deal_may_still_hide_a_card(reader, table):
    bare, _, vacated, place = table
    burnt = [cv2.fillConvexPoly(picture.copy(), np.int32(place), (255, 255, 255)) for picture in (bare, vacated)]
    assert unread_at_last(reader, place, *burnt) == 1


def test_it_follows_a_bump(reader, table):
    bare, _, vacated, place = table
    spotted = [cv2.circle(one.copy(), np.int32(np.mean(place, axis=0)), 20, (9, 9, 200), -1) for one in (bare, vacated)]
    moved = cv2.warpAffine(spotted[1], np.float32([(1, 0, 40), (0, 1, 23)]), SIZE, borderMode=cv2.BORDER_REPLICATE)

    def read(picture):
        is_moved = picture.pixels is moved
        return (
            doubting(reader, tuple(map(tuple, np.add(place, (40, 23)))))(picture) if is_moved else reader.read(picture)
        )

    replay = Replay([spotted[0]] * 3 + [spotted[1]] * 3 + [moved] * 8, read)
    assert (len(replay.boards[-1].cards), replay.boards[-1].reading.unread) == (11, ())
