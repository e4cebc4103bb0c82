"""Each unsure card says why."""

import cv2
import numpy as np

from setsight.game import DECK
from setsight.vision.crop import crop_cards
from setsight.vision.focus import is_blurred
from setsight.vision.geometry import stack
from setsight.vision.photo.assignment import assign_cards, find_duplicates
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import Doubt, weightiest
from setsight.vision.wording import doubts, headline
from tests.helpers import NO_SET, SHARED, needs_real_pictures, scene_of


def reasons(reading):
    assert all(bool(seen.doubts) != seen.sure for seen in reading.cards)
    return [seen.doubts[0] for seen in reading.cards if not seen.sure]


def test_a_card_that_appears_twice_is_called_that_and_keeps_its_name(reader):
    reading = reader.read(scene_of([*NO_SET[:11], NO_SET[0]]).picture)
    assert [seen.card for seen in reading.cards].count(NO_SET[0]) == 2
    assert [seen.sure for seen in reading.cards] == [False, *[True] * 10, False]
    assert (reading.verdict, set(reasons(reading))) == ("unsure", {"duplicate"})
    assert f"The {NO_SET[0]} appears twice: cards 1, 12." in doubts(reading)


def test_a_card_at_the_edge_may_be_cut_off(reader):
    scene = scene_of(NO_SET)
    left, right = np.sort(scene.cards[-1].corners[:, 0])[[0, -1]]
    reading = reader.read(scene.picture[:, : int(right - (right - left) / 4)])
    assert set(reasons(reading)) == {"cut-off"}
    assert any(sentence.endswith("may be cut off by the picture's edge.") for sentence in doubts(reading))


def test_blur_is_named_only_where_there_is_some(reader, scene):
    blurred = reader.read(cv2.GaussianBlur(scene.picture, (0, 0), 9))
    assert any("blurred" in seen.doubts for seen in blurred.cards)
    assert not any(
        is_blurred(crop) for crop in crop_cards(Pyramid(scene.picture), stack([c.corners for c in scene.cards]))
    )


def test_the_weightiest_reasons_come_first_and_trifles_are_left_out():
    assert weightiest({Doubt.FILL: 0.01, Doubt.COLOR: 0.2, Doubt.COVERED: 0.3}) == ("covered", "color")


@needs_real_pictures
def test_a_real_duplicate(reader):
    sentences = doubts(reader.read(SHARED / "data/cases/duplicate-card.jpg"))
    assert sentences == ["Not sure of cards 1, 4.", "The 2 purple solid oval appears twice: cards 1, 4."]


def test_the_clearer_copy_of_a_duplicate_keeps_the_higher_confidence():
    clear, faint = (np.where(np.eye(3)[list(DECK[0].digits)], chance, (1 - chance) / 2) for chance in (0.995, 0.98))
    assert find_duplicates(np.array([clear, faint])) == {0: DECK[0], 1: DECK[0]}
    indices, confidences = assign_cards(np.array([clear, faint]))
    assert indices[0] == 0 and 0.9 > confidences[0] > 0.7 > 0.3 > confidences[1]


def test_only_a_full_deal_with_no_set_calls_for_three_more(reader):
    assert headline(reader.read(scene_of(NO_SET[:4]).picture)) == "No set among 4 cards"
    assert headline(reader.read(scene_of(NO_SET).picture)) == "No set among 12 cards: deal three more"
