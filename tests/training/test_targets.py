import numpy as np
import pytest

from setsight import Card
from setsight.vision.geometry import SQUARE, from_card
from setsight.vision.model import OTHER, PART, WHOLE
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


def test_a_card_with_a_hidden_symbol_is_not_whole():
    assert target_for_card(CARD, SQUARE, least_visible=0.1)["wholeness"].tolist() == [False, True, False]


def test_the_corners_flip_with_the_picture():
    crops = np.full((32, 64, 96, 3), 200, np.uint8)
    crops[:, 40:, 60:] = 20
    targets = np.stack([target_for_card(CARD, SQUARE + 0.1)] * 32)
    batch = augmented_batch(crops, targets, np.random.default_rng(0))
    dark_side = [np.sign(np.argwhere(crop[0] < -0.5).mean(axis=0)[::-1] - (48, 32)) for crop in batch.crops.numpy()]
    assert len({tuple(side) for side in dark_side}) == 4
    assert np.array_equal(np.sign(batch.corners.mean(dim=1).numpy()), dark_side)
