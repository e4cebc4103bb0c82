"""`watch` classifies only what has changed or is in doubt, and hides no doubt."""

import pytest

from harness.stories import EXTRA, Replay, Story, centre
from setsight.panel.wording import doubt_lines
from tests.helpers import NO_SET

pytestmark = pytest.mark.slow


def known_at_each_read(story, reader):
    known = []

    def read(picture):
        known.append({seen.card for seen in picture.known})
        return reader.read(picture)

    return known, Replay(story.pictures, read)


def test_cards_that_no_hand_has_passed_over_are_not_classified_again(reader):
    story = Story()
    story.film(6)
    story.film(3, palm=centre((2, 0)))
    story.table.lift((2, 0))
    story.put((2, 0), EXTRA[0])
    story.film(6)
    known, replay = known_at_each_read(story, reader)
    assert known[0] == set()
    since_the_hand = [cards for frame, cards in zip(replay.read_at, known, strict=True) if frame >= 6]
    assert len(known[-1]) >= 4 and not any(NO_SET[2] in cards for cards in since_the_hand)
    assert {seen.card for seen in replay.boards[-1].cards} == {*NO_SET, EXTRA[0]} - {NO_SET[2]}


def test_every_card_gets_a_new_look_from_time_to_time(reader):
    story = Story()
    story.film(115)
    known, replay = known_at_each_read(story, reader)
    assert replay.read_at[-1] > 20
    assert known[-1] == set()


def test_an_arm_that_is_there_from_the_first_frame_is_reported(reader):
    story = Story([*NO_SET, *EXTRA])
    story.film(8, palm=centre((2, 4)) + 0.8j, shoulder=centre((2, 4)) + 6j)
    replay = Replay(story.pictures, reader.read)
    assert replay.boards and all(board.doubts for board in replay.boards)
    assert any("covered" in line for line in doubt_lines(replay.states[-1]))
