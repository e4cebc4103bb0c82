"""Each picture gets the model for its kind, and a model that meets the other kind claims nothing."""

import cv2
import numpy as np
import pytest

from setsight import Reader
from setsight.sim.deck import draw_card
from setsight.sim.scene import deal
from setsight.sim.screenshot import draw_screenshot
from setsight.sim.skin import random_skin
from setsight.sources.frame import Frame
from setsight.vision.provenance import is_screenshot
from tests.helpers import names, scene_of


def screenshot(seed=0):
    rng = np.random.default_rng(seed)
    return draw_screenshot(deal(12, rng), random_skin(rng, True), rng, set(), length=200)


@pytest.mark.parametrize("seed", range(5))
def test_screenshots_and_photos_are_told_apart(seed):
    assert is_screenshot(screenshot(seed).picture) is True
    assert is_screenshot(scene_of(12, seed, tilt=0, harshness=0, surface="dark").picture) is not True


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (400, 600)])
def test_a_blank_picture_of_any_size_is_neither(size):
    assert is_screenshot(np.full((*size, 3), 90, np.uint8)) is None


@pytest.mark.slow
def test_with_no_model_named_a_screenshot_is_read_by_the_phone_model():
    shot = screenshot()
    reading = Reader().read(shot.picture)
    assert reading == Reader("phone").read(shot.picture)
    assert names(reading) == sorted(map(str, shot.cards))


def test_a_frame_of_a_film_is_never_a_screenshot():
    scene = scene_of(tilt=0, harshness=0, surface="dark")
    picture = np.full_like(scene.picture, 40)
    for place, drawn in enumerate(scene.cards):
        top, left = 60 + 220 * (place // 4), 60 + 300 * (place % 4)
        face = draw_card(drawn.card, length=256)
        picture[top : top + face.shape[0], left : left + face.shape[1]] = face * 0.9
    assert Reader("table").read(picture).cards[0].doubts == ("wrong-model",)
    reading = Reader("table").read(Frame(picture, 0, 0).picture)
    assert names(reading) == names(scene) and all(seen.sure for seen in reading.cards)


def test_a_photo_in_a_frame_on_a_screen_is_a_photo(scene):
    framed = cv2.copyMakeBorder(scene.picture, 90, 90, 90, 90, cv2.BORDER_CONSTANT, value=(250, 250, 250))
    for top in range(10, 80, 20):
        cv2.rectangle(framed, (10, top), (1400, top + 8), (200, 90, 30), -1)
        cv2.rectangle(framed, (top, 100), (top + 8, 800), (200, 90, 30), -1)
    reading = Reader().read(framed)
    assert (names(reading), reading.warnings) == (names(scene), ())


@pytest.mark.parametrize(("model", "other"), [("table", "phone"), ("phone", "table")])
def test_a_named_model_that_meets_the_other_kind_says_so_and_claims_nothing(scene, model, other):
    reading = Reader(model).read(screenshot().picture if model == "table" else scene.picture)
    assert reading.warnings[0].endswith(f"use --model {other}")
    assert reading.verdict == "unsure"
    assert all(seen.doubts == ("wrong-model",) for seen in reading.cards)
