from dataclasses import replace

import numpy as np
import pytest

from setsight import Card
from setsight.vision.geometry import SQUARE, from_card
from setsight.vision.model import CLEAR, COVERED, GLARE, OTHER, OTHER_GAME, PART, SHADOW, WHOLE
from setsight_training.batches import augmented_batch
from setsight_training.targets import target_for_card, target_in_scene
from tests.helpers import scene_of

CARD = Card.parse("3 green open oval")


@pytest.mark.parametrize(
    ("crop", "answer"),
    [
        (SQUARE, WHOLE),
        (np.roll(SQUARE, 2, axis=0), WHOLE),
        (np.roll(SQUARE, 1, axis=0), PART),
        (SQUARE + np.array([0.28, 0]), PART),
        (SQUARE * 0.2, OTHER),
        (SQUARE + np.array([0, 1.5]), OTHER),
    ],
)
def test_only_a_crop_of_the_whole_card_is_whole(crop, answer):
    cards = scene_of([CARD], zoom=0.4).cards
    target = target_in_scene(from_card(crop, cards[0].corners), cards)
    assert np.flatnonzero(target["wholeness"]).tolist() == [answer]
    assert tuple(target["attributes"]) == (CARD.digits if answer == WHOLE else (-1,) * 4)


@pytest.mark.parametrize(("visible", "views"), [(0.9, [CLEAR]), (0.5, [CLEAR, GLARE]), (0.1, [GLARE])])
def test_a_card_with_a_hidden_symbol_is_not_in_clear_view(visible, views):
    assert np.flatnonzero(target_for_card(CARD, SQUARE, visible, GLARE)["view"]).tolist() == views


def test_a_crop_around_the_symbols_that_show_is_a_part_of_the_card_beneath():
    under, over = scene_of([CARD, CARD], zoom=0.5).cards
    under = replace(under, visible=np.array([1, 0, 0]))
    over = replace(over, corners=from_card(SQUARE + np.array([0.7, 0]), under.corners))
    around, fitting = (target_in_scene(from_card(SQUARE - (x, 0), under.corners), [under, over]) for x in (0.56, 0))
    assert [np.flatnonzero(target["wholeness"]).tolist() for target in (around, fitting)] == [[PART], [WHOLE]]
    assert np.flatnonzero(fitting["view"]).tolist() == [COVERED]


def test_a_playing_card_is_of_another_game():
    scene = scene_of(1, playing_cards=1)
    target = target_in_scene(scene.playing_cards[0], scene.cards, scene.playing_cards)
    assert (target["wholeness"].argmax(), np.flatnonzero(target["view"]).tolist()) == (OTHER, [OTHER_GAME])


@pytest.mark.parametrize(
    ("trouble", "cause"), [("dropped", COVERED), ("hands", COVERED), ("glares", GLARE), ("shadows", SHADOW)]
)
def test_a_drawn_scene_knows_what_hides_its_symbols(trouble, cause):
    cards = scene_of(**{trouble: 8}).cards
    targets = [target_in_scene(drawn.corners, cards) for drawn in cards if drawn.visible.min() < 0.3]
    assert {int(t["view"].argmax()) for t in targets if t["view"].sum() == 1} == {cause}


def test_the_corners_flip_with_the_picture():
    crops = np.full((32, 64, 96, 3), 200, np.uint8)
    crops[:, 40:, 60:] = 20
    targets = np.stack([target_for_card(CARD, SQUARE + 0.1)] * 32)
    batch = augmented_batch(crops, targets, np.random.default_rng(0))
    dark_side = [np.sign(np.argwhere(crop[0] < -0.5).mean(axis=0)[::-1] - (48, 32)) for crop in batch.crops.numpy()]
    assert len({tuple(side) for side in dark_side}) == 4
    assert np.array_equal(np.sign(batch.corners.mean(dim=1).numpy()), dark_side)
