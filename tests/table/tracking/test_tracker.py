from dataclasses import replace

from setsight.table.tracking.tracker import Tracker
from tests.helpers import NO_SET
from tests.table.stories import corners_at, reading_of, seen_in_grid

CARD, OTHER = seen_in_grid(NO_SET[:1])[0], seen_in_grid(NO_SET[1:2])[0]


def pooled(*reads, changed=False, handled=False):
    """The result after each read. Only the last may follow a change or a hand."""
    tracker = Tracker()
    results = [
        tracker.pool(reading_of(read), lambda _, later=n: bool(later), False) for n, read in enumerate(reads[:-1])
    ]
    return [*results, tracker.pool(reading_of(reads[-1]), lambda _: not changed, handled)]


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
