"""Tracks behind the real reader: who is who, and what is visible, hidden or gone."""

from dataclasses import replace
from itertools import groupby

from setsight.config.settings import TableSettings
from setsight.sources.frame import Frame
from setsight.table.tracking.tracker import Tracks
from setsight.table.watcher import Settled, Watcher
from tests.helpers import NO_SET
from tests.table.stories import EXTRA, Replay, Story, cells, centre
from tests.table.test_refereed_tables import LAYOUT


def settled_tracks(story, read):
    """The tracks by card, each time that the table settles."""
    frames = [Frame(picture, number, number) for number, picture in enumerate(story.pictures)]
    watcher = Watcher(read, TableSettings(), frames[0], Tracks())
    outcomes = [outcome for frame in frames if isinstance(outcome := watcher.see(frame), Settled)]
    return [{track.card: track for track in outcome.tracks.all} for outcome in outcomes]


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
    history = settled_tracks(story, reader.read)
    assert len({tuple(tracks[card].id for card in NO_SET) for tracks in history}) == 1
    assert [state for state, _ in groupby(tracks[NO_SET[11]].state for tracks in history)] == [
        "visible",
        "gone",
        "visible",
    ]
    assert (history[0][NO_SET[0]].place.row, history[-1][NO_SET[0]].place.row) == (0, 1)


def test_cards_under_an_arm_are_hidden_until_it_leaves_with_one(reader):
    story = Story()
    story.film(3)
    story.film(20, palm=centre((0, 0)) - 0.3 - 3j, shoulder=centre((0, 0)) - 0.3 + 8j)
    story.table.lift((1, 0))
    story.film(4)
    states = [tuple(tracks[card].state for card in NO_SET[:4]) for tracks in settled_tracks(story, reader.read)]
    assert [state for state, _ in groupby(states)] == [
        ("visible",) * 4,
        ("hidden", "hidden", "hidden", "visible"),
        ("visible", "gone", "visible", "visible"),
    ]


def test_a_card_that_is_read_in_two_places_has_not_gone(reader):
    story = Story()
    story.film(3)
    story.put((0, 4), NO_SET[0])
    story.film(6)

    def read(picture):
        reading = reader.read(picture)
        sure = [replace(seen, confidence=0.99) for seen in reading.cards]
        return replace(reading, cards=tuple(sure))

    assert settled_tracks(story, read)[-1][NO_SET[0]].state == "hidden"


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
