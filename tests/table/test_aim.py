import cv2
import numpy as np
import pytest

from setsight.table.aim import WHOLE_PICTURE, check_aim
from setsight.vision.load import Picture


def failed(pixels, quads, area=WHOLE_PICTURE):
    checks = check_aim(Picture(pixels, *pixels.shape[1::-1]), [tuple(map(tuple, quad)) for quad in quads], area)
    assert all(bool(check.advice) == (check.passed is False) for check in checks)
    return [check.name for check in checks if check.passed is False]


@pytest.fixture
def quads(scene):
    return np.array([card.corners for card in scene.cards])


@pytest.mark.parametrize(
    ("spoil", "complaints"),
    [
        (lambda pixels: pixels, []),
        (lambda pixels: pixels // 5, ["Light"]),
        (lambda pixels: cv2.convertScaleAbs(pixels, alpha=1.8), ["Glare"]),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 9), ["Focus"]),
    ],
)
def test_light_and_focus_with_and_without_known_cards(scene, quads, spoil, complaints):
    assert failed(spoil(scene.picture), quads) == failed(spoil(scene.picture), []) == complaints


def test_small_cards_are_not_called_blurred(scene, quads):
    small = cv2.resize(scene.picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    assert failed(small, quads / 4) == ["Card size"]


def test_cards_over_an_edge(scene, quads):
    cut = int(quads.mean(axis=1)[:, 0].max())
    assert failed(scene.picture[:, :cut], quads) == ["Whole cards"]
    assert failed(scene.picture, quads, (0, 0, cut / scene.picture.shape[1], 1)) == ["Play area"]
    assert "Whole cards" in failed(scene.picture, quads + 9000)


def test_a_bare_table_is_not_called_blurred():
    assert failed(np.full((90, 160, 3), 120, np.uint8), []) == []
