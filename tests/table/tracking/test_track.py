"""How the reads of one card add up. The picture stays the same unless a hand passes."""

from dataclasses import replace

import pytest

from harness.stories import EXTRA, Replay, Story, centre
from setsight.vision.reading import Doubt
from tests.helpers import NO_SET


@pytest.fixture(scope="module")
def pictures():
    """A still table, and the same with a hand on its first card."""
    story = Story()
    return story.pictures[story.film()], story.pictures[story.film(palm=centre((0, 0)))]


def first_card(reader, pictures, changes, hand=False):
    """What the board makes of that card after each read. Each of `changes` alters one read, and None drops it."""
    reading, reads = reader.read(pictures[0]), iter(changes)
    (card,), others = ([seen for seen in reading.cards if (seen.card == NO_SET[0]) == it] for it in (True, False))

    def read(picture):
        change = None if picture.pixels is pictures[1] else next(reads, changes[-1])
        return replace(reading, cards=(*others, *([] if change is None else [replace(card, **change)])))

    frames = [pictures[0]] * 3 + [pictures[hand]] + [pictures[0]] * (len(changes) + 2)
    boards = [state.board for state in Replay(frames, read, fps=0.1).states if state.settled]
    return [next(((s.card, s.sure) for s in board.cards if s.card not in NO_SET[1:]), None) for board in boards]


SURE, UNSURE = {"confidence": 0.98}, {"confidence": 0.8, "doubts": (Doubt.GLARE,)}


@pytest.mark.parametrize("hand", [False, True])
def test_one_clear_read_stands_while_later_ones_agree(reader, pictures, hand):
    assert set(first_card(reader, pictures, [SURE, UNSURE], hand)) == {(NO_SET[0], True)}


def test_repeating_a_doubtful_read_does_not_make_it_sure(reader, pictures):
    assert set(first_card(reader, pictures, [UNSURE] * 5)) == {(NO_SET[0], False)}


def test_a_poor_first_read_is_outweighed(reader, pictures):
    assert first_card(reader, pictures, [UNSURE | {"card": EXTRA[0]}, SURE])[-1] == (NO_SET[0], True)


def test_a_card_that_is_missed_stays_while_its_place_looks_the_same(reader, pictures):
    assert {card for card, _ in first_card(reader, pictures, [SURE, SURE, None])} == {NO_SET[0]}


def test_a_ghost_that_is_not_found_again_is_dropped(reader, pictures):
    assert first_card(reader, pictures, [UNSURE, None])[-1] is None


def test_sure_reads_that_go_on_disagreeing_replace_the_first(reader, pictures):
    assert first_card(reader, pictures, [SURE, SURE, SURE | {"card": EXTRA[0]}])[-1] == (EXTRA[0], True)
