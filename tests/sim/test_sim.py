import cv2
import numpy as np
import pytest

from setsight import Card
from setsight.game import DECK
from setsight.sim.deck import EUROPEAN, STANDARD, draw_card
from setsight.sim.layout import LAYOUTS
from tests.helpers import scene_of


@pytest.mark.slow
@pytest.mark.parametrize("style", [STANDARD, EUROPEAN])
def test_each_card_is_distinct_and_shows_its_number(style):
    faces = [draw_card(card, style) for card in DECK]
    assert len({face.tobytes() for face in faces}) == 81
    for card, face in zip(DECK, faces, strict=True):
        ink = (face.min(axis=2) < 200).astype(np.uint8)
        assert len(cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]) == card.number


@pytest.mark.parametrize(("style", "filled"), [(STANDARD, 0.5), (EUROPEAN, 1.0)])
def test_the_european_diamond_is_a_rectangle(style, filled):
    ink = (draw_card(Card.parse("1 red solid diamond"), style).min(axis=2) < 128).astype(np.uint8)
    _, _, width, height = cv2.boundingRect(ink)
    assert ink.sum() / (width * height) == pytest.approx(filled, abs=0.06)


@pytest.mark.slow
def test_a_seed_fixes_the_scene():
    assert np.array_equal(scene_of(seed=3).picture, scene_of(seed=3).picture)
    assert not np.array_equal(scene_of(seed=3).picture, scene_of(seed=4).picture)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_truth_points_at_the_ink(layout):
    cards = [card for card in DECK if (card.color, card.fill) == ("green", "solid")]
    scene = scene_of(cards, layout=layout, turn=40, tilt=35, harshness=0)
    centres = np.concatenate([drawn.symbols[drawn.visible == 1] for drawn in scene.cards]).round().astype(int)
    assert len(centres) > 9
    assert np.abs(scene.picture[centres[:, 1], centres[:, 0]] - np.array(STANDARD.inks["green"])).max() < 30


def test_the_truth_knows_what_the_frame_hides():
    assert all(drawn.visible.min() == 1 for drawn in scene_of().cards)
    assert any(drawn.visible.min() == 0 for drawn in scene_of(zoom=1.6).cards)
