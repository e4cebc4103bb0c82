"""A card that is partly or wholly hidden is never sure and wrong, and never lost without a word."""

import cv2
import numpy as np
import pytest

from setsight import Card
from setsight.sim.deck import draw_card
from setsight.sim.scene import lay_card, on_paper
from setsight.vision.geometry import SQUARE, centres, contains, from_card, stack
from setsight.vision.load import Picture
from setsight.vision.wording import doubts
from tests.helpers import NO_SET, scene_of

SKIN, WHITE = (120, 150, 205), (255, 255, 255)
LONE = Card.parse("1 green solid squiggle")


def table(first, surface="dark"):
    scene = scene_of([first, *NO_SET[:11]], surface=surface, zoom=0.7)
    return scene.picture.copy(), scene.cards[0].corners


def paint(picture, card, start, color, end=1.1, side=1.15):
    """From `start` to `end` in the card's coordinates."""
    patch = from_card(np.array([(start, -side), (end, -side), (end, side), (start, side)]), card)
    cv2.fillConvexPoly(picture, patch.round().astype(np.int32), color, cv2.LINE_AA)


def reasons_at(reading, card):
    """The doubts of each unsure or unread thing that lies on the card."""
    doubtful = {seen.corners: seen.doubts for seen in reading.cards if not seen.sure} | reading.why_unread
    here = (why for corners, why in doubtful.items() if contains(card[None], centres(stack([corners])), 0.6).any())
    return {doubt for why in here for doubt in why}


@pytest.mark.parametrize("share", [0.4, 0.55, 0.66])
@pytest.mark.parametrize(("color", "reason"), [(SKIN, "covered"), (WHITE, "glare")])
def test_a_hand_or_glare_over_one_end_leaves_doubt_with_its_reason(reader, color, reason, share):
    picture, card = table(Card.parse("3 green solid squiggle"))
    paint(cover := np.zeros(picture.shape[:2], np.uint8), card, 1 - 2 * share, 255)
    alpha = cv2.GaussianBlur(cover / np.float32(255), (0, 0), 6 if reason == "glare" else 0.5)
    picture = cv2.blendLinear(np.full_like(picture, color), picture, alpha, 1 - alpha)
    reading = reader.read(picture)
    assert {seen.card for seen in reading.cards if seen.sure} == set(NO_SET[:11])
    assert reason in reasons_at(reading, card)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_card_under_another_is_not_lost_even_with_no_ink_showing(reader, number):
    picture, card = table(Card(number, "green", "solid", "squiggle"))
    face = on_paper(draw_card(NO_SET[11]), 160, np.random.default_rng(0))
    lay_card(picture, face, from_card(SQUARE - (0.75, 0), card), np.array([1.0, 1.0]), 0.3)
    reading = reader.read(picture)
    assert {seen.card for seen in reading.cards if seen.sure} <= set(NO_SET)
    assert "covered" in reasons_at(reading, card)


@pytest.mark.parametrize(
    ("color", "sentence", "remedy"),
    [
        (WHITE, "There is glare on the top left card.", "Move the lamp or the camera to one side."),
        (SKIN, "The top left card is covered.", "Spread the cards out, and keep hands clear."),
    ],
)
def test_a_card_that_is_wholly_hidden_is_unread_and_people_are_told_what_to_do(reader, color, sentence, remedy):
    picture, card = table(LONE)
    paint(picture, card, -1.6, color)
    reading = reader.read(picture)
    assert (reading.verdict, len(reading.cards)) == ("unsure", 11)
    assert doubts(reading) == [sentence, remedy]
    assert reading.to_dict()["unread_doubts"] == [["glare" if color == WHITE else "covered"]]


def test_a_hidden_card_is_not_lost_among_cards_that_are_known_already(reader):
    picture, card = table(LONE)
    paint(picture, card, -1.6, SKIN)
    first = reader.read(picture)
    again = reader.read(Picture(picture, first.width, first.height, known=first.cards))
    assert len(again.unread) == len(first.unread) == 1


def test_a_card_in_deep_shadow_is_not_lost(reader):
    picture, card = table(Card.parse("3 green solid squiggle"), "wood")
    light = np.full_like(picture, 255)
    paint(light, card, -1.8, (8, 8, 8), end=0.25, side=1.3)
    reading = reader.read(cv2.multiply(picture, cv2.blur(light, (9, 9)), scale=1 / 255))
    assert reading.verdict == "unsure" and reasons_at(reading, card)


@pytest.mark.slow
def test_an_empty_place_or_a_face_down_card_does_not_block_no_set(reader):
    for seed in range(12):
        assert reader.read(scene_of(NO_SET[:11], seed, backs=1, gaps=1).picture).verdict == "no-set"


@pytest.mark.parametrize("seed", range(4))
def test_playing_cards_are_no_cards(reader, seed):
    assert reader.read(scene_of(0, seed, playing_cards=8, layout="scattered").picture).verdict == "no-cards"


def test_playing_cards_beside_a_game_take_nothing_from_it(reader):
    reading = reader.read(scene_of(NO_SET, playing_cards=3).picture)
    assert (reading.verdict, len(reading.cards)) == ("no-set", 12)


def test_solid_ink_under_a_sheen_is_never_surely_striped(reader):
    picture, card = table(solid := Card.parse("2 green solid oval"))
    paint(sheen := picture.copy(), card, -1, (225, 225, 225), end=1, side=1)
    reading = reader.read(cv2.addWeighted(picture, 0.35, sheen, 0.65, 0))
    assert solid in [seen.card for seen in reading.cards]
