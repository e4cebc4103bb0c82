"""Keeping corrected cards, and learning from them."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from harness.corrections import learned_from, misread
from harness.scoring.drawn import judge, match
from setsight.dataset.folders import folder_name, read_dataset
from setsight.errors import DatasetError
from setsight.game import DECK
from setsight.sim.deck import STANDARD, draw_card
from setsight.sim.scene import Setting, deal, draw_scene
from setsight.teach import corrections
from setsight.teach.corrections import CORRECTED_MODEL, Crop, corrections_folder, forget, keep, kept_crops
from setsight.teach.corrections_model import corrected_model
from setsight.teach.upload import check_model
from setsight.vision.classifier import Classifier
from setsight.vision.load import load_picture
from setsight.vision.medium import PHOTOS
from setsight.vision.model import own_folder_at, taught_model_path

# A printing whose green is nearly blue, under a magenta lamp.
BLUISH = replace(STANDARD, inks=STANDARD.inks | {"green": (170, 105, 60)})
MAGENTA = np.array([0.95, 0.6, 0.9])


@pytest.fixture(autouse=True)
def _own_folder(tmp_path):
    with own_folder_at(tmp_path):
        yield


def crop(index, deck=STANDARD, light=1):
    return Crop(f"table_0_{index}", np.uint8(draw_card(DECK[index], deck, 192) * 0.9 * light))


def correct(index, *others, look=()):
    keep([crop(one, *look) for one in (index, *others)], [DECK[one] for one in (80 - index, *others)], 0, DECK[index])


def under_a_hand(index):
    (covered := crop(index)).pixels[:, 70:] = (110, 140, 200)
    return covered


def kept():
    return [{crop.path.stem: crop.card for crop in crops} for crops in kept_crops()]


def test_the_crops_are_a_private_dataset():
    correct(0, 1, 2)
    assert kept() == [{"table_0_0": DECK[0]}, {"table_0_1": DECK[1], "table_0_2": DECK[2]}]
    crops = read_dataset(corrections_folder())
    assert {crop.card for crop in crops} == set(DECK[:3])
    assert {crop.path.stat().st_mode & 0o777 for crop in crops} == {0o600}


def test_a_person_has_the_last_word():
    keep([crop(0), crop(1)], [DECK[5], DECK[10]], 0, DECK[9])
    keep([crop(0), crop(1)], [DECK[11], DECK[10]], 1, DECK[1])
    assert kept() == [{"table_0_0": DECK[9], "table_0_1": DECK[1]}, {}]
    # A slip is mended even if a hand now hides the card.
    keep([under_a_hand(0)], [DECK[9]], 0, DECK[0])
    assert kept() == [{"table_0_0": DECK[0], "table_0_1": DECK[1]}, {}]
    assert np.array_equal(
        load_picture(corrections_folder() / folder_name(DECK[0]) / "table_0_0.png").pixels, crop(0).pixels
    )


def test_what_is_not_a_card_in_plain_view_is_not_kept():
    crops = [crop(1), under_a_hand(80), Crop("cloth", np.full((128, 192, 3), 60, np.uint8))]
    keep(crops, DECK[:3], 1, DECK[80])
    assert not corrections_folder().exists()
    keep(crops, DECK[:3], 0, DECK[1])
    assert kept() == [{"table_0_1": DECK[1]}, {}]


def test_a_card_that_was_read_as_the_corrected_one_is_not_kept():
    keep([crop(0), crop(1)], [DECK[5], DECK[0]], 0, DECK[0])
    assert kept() == [{"table_0_0": DECK[0]}, {}]


def test_the_oldest_crops_make_way(monkeypatch):
    monkeypatch.setattr(corrections, "MOST_CORRECTED", 2)
    monkeypatch.setattr(corrections, "MOST_OTHERS", 1)
    for index in range(3):
        correct(index, 10 + index)
    assert [sorted(crops) for crops in kept()] == [["table_0_1", "table_0_2"], ["table_0_12"]]


def test_forgetting_deletes_the_crops_and_the_model_even_if_the_dataset_is_damaged(tmp_path):
    correct(0, 1)
    taught_model_path(CORRECTED_MODEL).parent.mkdir()
    taught_model_path(CORRECTED_MODEL).write_bytes(corrected_model(*kept_crops()))
    (corrections_folder() / "dataset.json").write_text("{")
    with pytest.raises(DatasetError, match="damaged"):
        kept_crops()
    forget()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    assert kept() == [{}, {}]


@pytest.mark.slow
def test_the_model_changes_only_what_was_corrected_and_only_in_that_light(tmp_path):
    for index in range(0, 81, 7):
        correct(index, look=(BLUISH, MAGENTA))
    (path := tmp_path / "corrected.onnx").write_bytes(corrected_model(*kept_crops()))
    assert len(check_model(path.read_bytes()).training["corrections"]) == 12

    def answers(model, *look):
        crops = np.array([PHOTOS.model_input(crop(index, *look).pixels) for index in range(81)])
        return Classifier(model).classify(crops).attributes

    before, after = (answers(model, BLUISH, MAGENTA) for model in ("table", path))
    colors = [card.digits[1] for card in DECK]
    assert (before[:, 1].argmax(axis=1) != colors).sum() >= 9
    assert after[:, 1].argmax(axis=1).tolist() == colors
    assert np.allclose(before[:, [0, 3]], after[:, [0, 3]], atol=1e-5)
    assert np.allclose(answers("table"), answers(path), atol=0.005)


@pytest.mark.slow
def test_correcting_one_table_mends_the_next_ones(reader):
    def tables(rng):
        while True:
            scene = draw_scene(deal(12, rng), Setting((800, 600), BLUISH, harshness=0.15), rng)
            yield replace(scene, picture=np.uint8(scene.picture * MAGENTA))

    first, *later = islice(tables(np.random.default_rng(0)), 4)
    reading = reader.read(first.picture)
    learned = learned_from(
        first.picture, reading, misread(reading, [first.cards[at].card for at in match(first, reading)])
    )
    before, after = ([judge(scene, one.read(scene.picture)) for scene in later] for one in (reader, learned))
    assert sum(counts["right"] for counts in before) <= 31
    assert sum(counts["right"] for counts in after) == 36
    assert sum(counts["right"] - counts["unsure_right"] for counts in after) >= 30
