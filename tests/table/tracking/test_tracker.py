from dataclasses import replace

import cv2
import numpy as np

from setsight.config.settings import TableSettings
from setsight.table.motion.thumbnail import Change, Thumbnail
from setsight.table.tracking.tracker import Tracks
from setsight.table.tracking.visibility import Observation
from setsight.vision.reading import Doubt
from tests.helpers import NO_SET
from tests.table.stories import EXTRA, corners_at, reading_of, seen_in_grid

CARD, OTHER = seen_in_grid(NO_SET[:1])[0], seen_in_grid(NO_SET[1:2])[0]


VIEW = Thumbnail(np.zeros((800, 1000, 3), np.uint8), (1000, 800))


def observed(tracks, cards, changed=True, handled=True):
    change = Change(np.full(VIEW.pixels.shape[:2], changed), np.ones(3))
    return tracks.observed(reading_of(cards), VIEW, change, handled)


def pooled(*reads, changed=False, handled=False):
    """The result after each read. Only the last may follow a change or a hand."""
    tracks, results = Tracks(), []
    for number, read in enumerate(reads, 1):
        last = number == len(reads)
        tracks = observed(tracks, read, number == 1 or (last and changed), last and handled)
        results.append(tracks.reading(1000, 800))
    return results


def sure_cards(reading):
    return [seen.card for seen in reading.cards if seen.sure]


def test_a_card_that_hovers_about_sure_does_not_flicker():
    reads = [[replace(CARD, confidence=confidence)] for confidence in (0.93, 0.85, 0.92, 0.8, 0.88)]
    assert [sure_cards(result) for result in pooled(*reads)] == [[CARD.card]] * 5


def test_repeating_a_doubtful_read_does_not_make_it_sure():
    assert sure_cards(pooled(*[[replace(CARD, confidence=0.85)]] * 8)[-1]) == []


def test_a_poor_first_read_is_outweighed():
    assert sure_cards(pooled([replace(CARD, confidence=0.75)], [CARD], [CARD])[-1]) == [CARD.card]


def test_one_missed_read_keeps_a_card_unless_its_place_has_changed():
    assert sure_cards(pooled([CARD], [CARD], [])[-1]) == [CARD.card]
    assert pooled([CARD], [CARD], [], changed=True)[-1].cards == ()
    assert pooled([CARD], *[[]] * 5)[-1].cards == ()


def test_a_passing_ghost_is_not_shown():
    ghost = replace(OTHER, corners=corners_at(2), confidence=0.5)
    assert [len(result.cards) for result in pooled([CARD], [CARD, ghost], [CARD])] == [1, 1, 1]


def test_sure_reads_that_disagree_give_doubt_unless_a_hand_came_between():
    assert sure_cards(pooled([CARD], [CARD], [CARD], [OTHER])[-1]) == []
    assert sure_cards(pooled([CARD], [CARD], [OTHER], handled=True)[-1]) == [OTHER.card]


def test_no_card_is_sure_in_two_places():
    assert sure_cards(pooled([CARD], [replace(CARD, corners=corners_at(2))])[-1]) == []


def test_a_pooled_card_says_why_it_is_unsure():
    glared = replace(CARD, confidence=0.5, doubts=(Doubt.GLARE,))
    assert pooled([glared], [CARD])[-1].cards[0].doubts == ("glare",)
    assert pooled([CARD], [CARD], [OTHER])[-1].cards[0].doubts == ("shape",)
    twice = pooled([CARD], [replace(CARD, corners=corners_at(2))])[-1]
    assert [seen.doubts for seen in twice.cards] == [("duplicate",)] * 2
    assert pooled([glared], *[[CARD]] * 5)[-1].cards[0].doubts == ()


def test_played_cards_are_forgotten_when_the_deck_is_dealt_again():
    def after(tracks, cards):
        drawn = np.zeros((800, 1000, 3), np.uint8)
        for seen in seen_in_grid(cards):
            cv2.fillConvexPoly(drawn, np.array(seen.corners, np.int32), (255, 255, 255))
        now = Observation(observed(tracks, seen_in_grid(cards)), Thumbnail(drawn, (1000, 800)), TableSettings())
        return now.settled_tracks()

    tracks = after(after(Tracks(), NO_SET + EXTRA), NO_SET[:6])
    assert (tracks.prior.played, len(tracks.in_play)) == (set(NO_SET + EXTRA), 6)
    assert after(tracks, NO_SET[:9]).prior.played == tracks.prior.played
    assert after(tracks, NO_SET).prior.played == set(NO_SET)


def test_a_card_that_is_taken_keeps_its_name_and_place_while_its_successor_is_unclear():
    tracks = Observation(observed(Tracks(), [CARD]), VIEW, TableSettings()).settled_tracks()
    tracks = tracks.observed(
        reading_of([], [CARD.corners]), VIEW, Change(np.ones(VIEW.pixels.shape[:2], bool), np.ones(3)), True
    )
    tracks = observed(tracks, [replace(CARD, card=EXTRA[1], confidence=0.7)], changed=False)
    settled = Observation(tracks, VIEW, TableSettings()).settled_tracks()
    assert [(track.state, track.place.row) for track in settled.all if track.card == CARD.card] == [("gone", 0)]
