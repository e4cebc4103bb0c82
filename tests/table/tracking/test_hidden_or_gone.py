"""Tracks behind the real reader: who is who, and what is visible, hidden or gone."""

from dataclasses import replace

import pytest

from harness.stories import EXTRA, Replay, Story, cells, centre
from tests.helpers import NO_SET
from tests.table.test_refereed_tables import A_SET, LAYOUT, rulings

pytestmark = pytest.mark.slow


def test_a_card_keeps_its_id_when_it_is_moved_taken_and_put_back(reader):
    story = Story()
    story.film(3)
    story.put((0, 0), NO_SET[1])
    story.put((1, 0), NO_SET[0])
    story.table.lift((2, 3))
    story.film(3)
    story.put((2, 3), NO_SET[11])
    story.table.aim(0.3, 1)
    story.film(4)
    boards = Replay(story.pictures, reader.read, fps=1).boards
    assert [len(board.cards) for board in boards] == [12, 11, 12]
    assert len({(seen.card, track) for b in boards for seen, track in zip(b.cards, b.tracks, strict=True)}) == 12


def test_cards_under_an_arm_are_unsure_until_it_leaves_with_one(reader):
    story = Story()
    story.film(3)
    story.film(20, palm=centre((0, 0)) - 0.3 - 3j, shoulder=centre((0, 0)) - 0.3 + 8j)
    story.table.lift((1, 0))
    story.film(4)
    boards = Replay(story.pictures, reader.read, fps=1).boards
    assert [(len(board.cards), board.verdict) for board in boards] == [(12, "no-set"), (12, "unsure"), (11, "waiting")]
    assert {seen.card for seen in boards[1].cards if not seen.sure} <= set(NO_SET[:3])


@pytest.mark.parametrize("surface", ["terrazzo", "cloth", "carpet", "wood"])
def test_an_arm_that_has_left_hides_no_card(reader, surface):
    """It was there from the first frame, so the table under it had never been seen."""
    story = Story(LAYOUT, surface=surface)
    story.film(4, palm=centre((2, 4)) + 0.3, shoulder=centre((2, 4)) + 6j)
    story.film(3)
    for cell in A_SET:
        story.table.lift(cell)
    story.film(6)
    replay = Replay(story.pictures, reader.read, fps=1)
    assert ([ruling.valid for ruling in rulings(replay)], len(replay.boards[-1].cards)) == ([True], 9)


def test_an_unsure_card_in_a_hand_leaves_no_doubt_behind(reader):
    story = Story()
    story.film(3)
    story.put((1, 4), EXTRA[0])
    story.film(4, palm=centre((1, 4)) + 1.1, shoulder=8)
    story.table.lift((1, 4))
    story.film(4)
    assert Replay(story.pictures, reader.read).answers[-1] == "no-set"


def test_a_card_that_is_read_in_two_places_has_not_gone(reader):
    story = Story()
    story.film(3)
    story.put((0, 4), NO_SET[0])
    story.film(6)

    def read(picture):
        reading = reader.read(picture)
        return replace(reading, cards=tuple(replace(seen, confidence=0.99, doubts=()) for seen in reading.cards))

    state = Replay(story.pictures, read, fps=1).states[-1]
    assert [seen.doubts for seen in state.board.cards if not seen.sure] == [("duplicate",)] * 2
    assert NO_SET[0] in {laid.card for laid in state.game.layout}


def test_a_pale_sleeve_over_a_bare_table_is_not_taken_for_blurred_cards(reader):
    bare, dealt = Story([], surface="dark"), Story(surface="dark")
    bare.film(5)
    dealt.film(4)
    for picture in bare.pictures:
        picture[100:, 380:600] = (170, 215, 205)
    assert Replay(bare.pictures + dealt.pictures, reader.read, fps=1).states[-1].tally.deck == 69


def half_dealt():
    story = Story([])
    story.film(3)
    for cell, card in zip(cells(6), LAYOUT, strict=False):
        story.put(cell, card)
    story.film(4)
    return story


def dealt_out(story):
    for cell, card in list(zip(cells(12), LAYOUT, strict=True))[6:]:
        story.put(cell, card)
    story.film(7)
    return story.pictures


def test_a_nudge_of_the_camera_during_the_deal_keeps_the_count(reader):
    story = half_dealt()
    story.table.aim(0.15, 0)
    story.film(4)
    assert Replay(dealt_out(story), reader.read, fps=1).states[-1].tally.deck == 69


def test_a_card_that_turns_unsure_during_the_deal_does_not_hold_the_game_up(reader):
    def read(picture):
        reading = reader.read(picture)
        doubted = [replace(seen, confidence=0.4) if seen.card == LAYOUT[0] else seen for seen in reading.cards]
        return replace(reading, cards=tuple(doubted)) if len(doubted) > 6 else reading

    tally = Replay(dealt_out(half_dealt()), read, fps=1).states[-1].tally
    assert (tally.from_start, tally.deck) == (True, 69)


def test_a_card_that_lay_in_line_with_a_deal_half_done_is_not_held_in_play(reader):
    story = half_dealt()
    story.put((1, -2), EXTRA[1])
    story.film(4)
    replay = Replay(dealt_out(story), reader.read, fps=1)
    assert [len(board.cards) for board in replay.boards][-2:] == [7, 12]
    assert replay.states[-1].tally.deck == 69
