from collections import Counter

import cv2
import numpy as np
import pytest

from harness.scoring.drawn import judge, match
from setsight import Card, find_sets
from setsight.errors import PictureError
from setsight.game import third_card
from setsight.sim.deck import EUROPEAN
from setsight.sim.layout import LAYOUTS
from setsight.sim.surfaces import SURFACES
from setsight.vision.geometry import SQUARE, contains, from_card
from setsight.vision.order import reading_order
from tests.helpers import NO_SET, names, scene_of

KINDS_OF_TABLE = {
    **{surface: {"surface": surface} for surface in SURFACES},
    **{f"{layout} on white": {"layout": layout, "surface": "white"} for layout in LAYOUTS},
    "european": {"deck": EUROPEAN},
    "turned": {"turn": 125},
    "steep": {"tilt": 50},
    "harsh light": {"harshness": 0.8},
    "clutter": {"clutter": 10, "backs": 2},
    "small picture": {"size": (640, 400)},
    "portrait": {"size": (1080, 1920), "turn": 90},
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS_OF_TABLE)
def test_drawn_tables_are_read(kind, reader):
    scenes = [scene_of(seed=seed, **KINDS_OF_TABLE[kind]) for seed in range(4)]
    counts = sum((judge(scene, reader.read(scene.picture)) for scene in scenes), Counter())
    assert counts["right"] >= counts["cards"] - 1 >= 40
    assert counts["unsure_right"] <= 4
    assert counts["sure_wrong"] == counts["false_claims"] == 0


def test_cards_come_in_reading_order_with_their_corners_and_sets(reader, scene):
    reading = reader.read(scene.picture)
    assert [seen.card for seen in reading.cards] == [drawn.card for drawn in scene.cards]
    assert list(reading.sets) == find_sets(drawn.card for drawn in scene.cards) != []
    assert reading.verdict == "sets"
    for seen, drawn in zip(reading.cards, scene.cards, strict=True):
        misses = np.linalg.norm(np.array(seen.corners)[:, None] - drawn.corners, axis=2).min(axis=0)
        assert misses.max() < 0.04 * np.linalg.norm(drawn.corners[1] - drawn.corners[0])


@pytest.mark.parametrize("turn", [-14, 14])
def test_slanting_rows_are_still_rows(turn, reader):
    scene = scene_of(turn=turn, tilt=35)
    assert match(scene, reader.read(scene.picture)) == list(range(12))


def test_cards_in_no_rows_come_from_top_to_bottom():
    centres = [(0.1 * (step % 2), 0.2 * step) for step in range(8)]  # a fan
    quads = np.array([centre + SQUARE * (0.5, 0.32) for centre in centres[::-1]])
    assert reading_order(quads) == list(range(8))[::-1]


def test_a_shadow_whose_edge_crosses_the_symbols_hides_no_card(reader):
    scene = scene_of(harshness=0, surface="poster", tilt=0)
    light = np.ones(scene.picture.shape, np.float32)
    for drawn in scene.cards[4:8]:
        shadow = from_card(np.array([(-1.1, 0), (1.1, 0), (1.1, 1.2), (-1.1, 1.2)]), drawn.corners)
        cv2.fillConvexPoly(light, shadow.astype(np.int32), (0.33, 0.42, 0.48))
    reading = reader.read((scene.picture * cv2.GaussianBlur(light, (0, 0), 3)).astype(np.uint8))
    assert names(reading) == names(scene)


@pytest.mark.slow
@pytest.mark.parametrize("surface", ["wood", "white"])
@pytest.mark.parametrize("count", [1, 3, 21, 81])
def test_from_one_card_to_the_whole_deck(count, surface, reader):
    scene = scene_of(count, size=(2304, 1296), surface=surface, zoom=0.95)
    reading = reader.read(scene.picture)
    assert names(reading) == names(scene)
    assert sum(not seen.sure for seen in reading.cards) <= count // 20


@pytest.mark.slow
def test_distant_cards_in_a_plain_frame_are_found(reader):
    for seed in range(4):
        scene = scene_of(6, seed, size=(330, 240), surface="white")
        frame = np.full((1296, 2304, 3), np.median(scene.picture[0], axis=0), np.uint8)
        frame[500:740, 900:1230] = scene.picture
        assert names(reader.read(frame)) == names(scene)


@pytest.mark.slow
def test_a_bare_table_has_no_cards_but_for_a_doubt_of_petals(reader):
    readings = {surface: reader.read(scene_of(0, surface=surface).picture) for surface in SURFACES}
    assert not any(seen.sure for seen in readings.pop("floral").cards)
    assert {reading.verdict for reading in readings.values()} == {"no-cards"}


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 3000, 3), (3000, 2, 3), (480, 640, 3), (480, 640, 4)])
def test_a_black_or_tiny_frame_has_no_cards(shape, reader):
    assert reader.read(np.zeros(shape, np.uint8)).verdict == "no-cards"


@pytest.mark.parametrize(
    "source", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8), None]
)
def test_an_array_of_the_wrong_kind_is_refused(source, reader):
    with pytest.raises(PictureError):
        reader.read(source)


def test_no_set_is_said_when_all_is_read_and_backs_are_no_obstacle(reader):
    assert reader.read(scene_of(NO_SET, backs=2).picture).verdict == "no-set"


def paint(scene, card, corners, color):
    picture = scene.picture.copy()
    cv2.fillConvexPoly(picture, from_card(corners, scene.cards[card].corners).astype(np.int32), color)
    return picture


def test_a_card_wiped_out_by_glare_is_pointed_at(reader):
    scene = scene_of(NO_SET, harshness=0)
    reading = reader.read(paint(scene, 5, SQUARE * 0.92, (236, 236, 236)))
    assert reading.verdict == "unsure"
    assert contains(np.array(reading.unread), scene.cards[5].corners.mean(axis=0)[None]).tolist() == [[True]]


def test_a_set_is_claimed_although_another_card_is_unreadable(reader):
    scene = scene_of([*NO_SET[:11], third_card(NO_SET[0], NO_SET[1])], harshness=0)
    reading = reader.read(paint(scene, 5, SQUARE * 0.92, (236, 236, 236)))
    assert reading.verdict == "sets"
    assert reading.unread


@pytest.mark.parametrize("surface", ["wood", "white"])
@pytest.mark.parametrize("cut", [-0.27, 0, 0.27, 0.34])
def test_a_card_that_loses_a_symbol_to_the_frame_is_never_sure(cut, surface, reader):
    last = Card.parse("3 green solid squiggle")
    scene = scene_of([NO_SET[0], NO_SET[1], last], surface=surface, tilt=0, size=(1600, 600))
    edge = round(from_card(np.array([cut, 0]), scene.cards[2].corners)[0, 0])
    reading = reader.read(scene.picture[:, :edge])
    assert [seen.card for seen in reading.cards if seen.sure] == NO_SET[:2]
    assert reading.verdict == "unsure"


def test_stripes_burnt_away_are_not_read_as_open(reader):
    scene = scene_of(NO_SET, size=(800, 450), harshness=0, surface="dark")
    burnt = cv2.convertScaleAbs(cv2.GaussianBlur(scene.picture, (0, 0), 1.0), alpha=1.45)
    counts = judge(scene, reader.read(burnt))
    assert counts["sure_wrong"] == counts["false_claims"] == 0


@pytest.mark.parametrize(("count", "zoom"), [(12, 0.25), (12, 0.4), (1, 1.0), (2, 1.0)])
def test_small_cards_and_cards_that_fill_the_picture_are_read(count, zoom, reader):
    scene = scene_of(count, zoom=zoom, harshness=0.1, size=(2304, 1296))
    assert names(reader.read(scene.picture)) == names(scene)


def test_a_card_at_the_frame_is_noticed_beside_a_set(reader):
    scene = scene_of(tilt=0, harshness=0.1)
    cut = max(scene.cards, key=lambda drawn: drawn.corners[:, 0].mean())
    reading = reader.read(scene.picture[:, : round(cut.corners[:, 0].mean())])
    assert reading.sets
    assert len(reading.cards) + len(reading.unread) == 12


def test_distant_cards_are_read_from_close_up(reader):
    scene = scene_of(size=(400, 260), surface="white", tilt=0, harshness=0.1)
    left, top = 2100, 700
    picture = cv2.copyMakeBorder(scene.picture, top, 900, left, 800, cv2.BORDER_REPLICATE)
    reading = reader.read(picture)
    assert [seen.card for seen in reading.cards] == [drawn.card for drawn in scene.cards]
    for seen, drawn in zip(reading.cards, scene.cards, strict=True):
        assert np.mean(seen.corners, axis=0) == pytest.approx(drawn.corners.mean(axis=0) + np.array([left, top]), abs=6)
