import os
import subprocess
import sys

import numpy as np
import pytest

from harness.strange_decks import APP, DECKS
from setsight.dataset.folders import read_dataset
from setsight.dataset.manifest import load_manifest
from setsight.dataset.store import Store
from setsight.errors import DatasetError
from setsight.game import DECK
from setsight.game.words import Label
from setsight.sim.screenshot import compress, draw_screenshot
from setsight.teach.collection import CropCollector
from setsight.teach.extraction import is_screenshot
from setsight.teach.labelling import Labelling
from setsight.vision.medium import PHOTOS, SCREENS
from tests.helpers import write_dataset

WORDS = DECKS["hearts"][1]
# Ends the process, as a power cut would, at the given write or move.
KILLED = """
import os, sys
from pathlib import Path
from harness.owner import add_crops
from setsight.teach.labelling import Labelling
from setsight.dataset.store import Store
from setsight.vision.medium import PHOTOS
lesson, left = Labelling(Store(Path(sys.argv[1])), PHOTOS), [int(sys.argv[2])]
def count(event, details):
    left[0] -= event == "os.rename"
    if not left[0]:
        os._exit(9)
sys.addaudithook(count)
again = [lesson.crop(proposal.crops[0]) for proposal in lesson.proposals[:2]]
add_crops(lesson.store, "more", again[0], again)
lesson.file()
"""


def lesson_in(folder, medium=PHOTOS):
    return Labelling(Store(folder), medium)


def labels_of(lesson):
    return {name: str(lesson.words.label(p.card)) for p in lesson.proposals for name in p.crops if p.card}


def name_the_most_doubtful(lesson, truth, times):
    for _ in range(times):
        crop = lesson.proposals[0].crops[0]
        lesson.name({crop: lesson.parse(str(WORDS.label(truth[crop])))})


def contents(folder):
    return sorted((path.name, path.read_bytes()) for path in folder.glob("*/*.png"))


@pytest.mark.slow
def test_a_few_labels_name_the_whole_deck_in_its_own_words(hearts, dataset):
    truth, lesson = hearts[1], lesson_in(dataset)
    name_the_most_doubtful(lesson, truth, 6)
    assert labels_of(lesson) == {name: str(WORDS.label(card)) for name, card in truth.items()}
    assert len(truth) == 81 and not lesson.unseen
    lesson.file()
    words = load_manifest(dataset).words
    assert {crop.path.name: str(words.label(crop.card)) for crop in read_dataset(dataset)} == labels_of(lesson)
    assert labels_of(lesson_in(dataset)) == labels_of(lesson)


@pytest.mark.slow
def test_a_fourth_word_changes_nothing(hearts, dataset):
    lesson = lesson_in(dataset)
    name_the_most_doubtful(lesson, hearts[1], 6)
    before = labels_of(lesson), (dataset / "dataset.json").read_bytes()
    with pytest.raises(DatasetError, match=r"three values of shape, and the labels name 4: .*haert"):
        lesson.name({lesson.proposals[0].crops[0]: Label(1, "cyan", "solid", "haert")})
    assert (labels_of(lesson), (dataset / "dataset.json").read_bytes()) == before


@pytest.mark.slow
def test_a_crop_moved_by_hand_keeps_the_folder_it_was_given(hearts, dataset):
    lesson = lesson_in(dataset)
    name_the_most_doubtful(lesson, hearts[1], 6)
    lesson.file()
    crops = read_dataset(dataset)
    moved = crops[0].path.rename(crops[1].path.with_name(crops[0].path.name))
    lesson_in(dataset).file()
    assert moved.exists()


@pytest.mark.slow
def test_repeats_are_merged_and_the_same_picture_adds_nothing(tmp_path):
    store, rng = Store(tmp_path), np.random.default_rng(0)
    gatherer = CropCollector(store, SCREENS)
    boards = [compress(draw_screenshot(DECK[start::5], APP[0], rng).picture, rng) for start in (0, 5, 1)]
    for picture in (*boards, boards[0]):
        assert is_screenshot(picture)
        gatherer.take("shot.png", picture, picture.shape[1::-1])
    lesson = lesson_in(tmp_path, SCREENS)
    assert (len(store.paths), len(lesson.proposals), len(lesson.unseen)) == (17 + 16 + 16, 17 + 16, 81 - 33)


@pytest.mark.slow
@pytest.mark.parametrize("moment", [2, 3, 40, 85])
def test_a_kill_during_saving_loses_nothing(hearts, dataset, moment):
    lesson = lesson_in(dataset)
    name_the_most_doubtful(lesson, hearts[1], 6)
    before = contents(dataset)
    assert (
        subprocess.run([sys.executable, "-c", KILLED, dataset, str(moment)], env=os.environ, check=False).returncode
        == 9
    )
    assert set(before) <= set(contents(dataset))
    resumed = lesson_in(dataset)
    assert labels_of(lesson).items() <= labels_of(resumed).items()
    assert sum(proposal.named for proposal in resumed.proposals) == 6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "damaged"),
        ('{"format": 2}', "newer setsight"),
        ('{"format": 1, "words": 3}', "damaged"),
        ('{"format": 1, "words": {"colour": ["a", "b", "c"]}}', "damaged"),
    ],
)
def test_a_bad_manifest_is_named_and_left_alone(dataset, content, message):
    (dataset / "dataset.json").write_text(content)
    with pytest.raises(DatasetError, match=f"dataset.json: .*{message}"):
        Store(dataset)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_crops_that_share_a_file_name_can_be_relabelled_and_each_keeps_its_label(tmp_path, seed):
    cards, rng = [DECK[at] for at in (0, 13, 26, 40)], np.random.default_rng(seed)
    meant = {crop.path.read_bytes(): crop.card for crop in read_dataset(write_dataset(tmp_path, cards))}
    for _ in range(4):
        lesson = lesson_in(tmp_path)
        contents = {name: path.read_bytes() for name, path in lesson.store.paths.items()}
        assert {contents[name]: lesson.words.card(label) for name, label in lesson.labels.items()} == meant
        for name in rng.choice(list(contents), 2, replace=False).tolist():
            lesson.name({name: lesson.words.label(card := cards[rng.integers(4)])}, insist=True)
            meant[contents[name]] = card
            lesson.file()
        words = load_manifest(tmp_path).words
        assert words == lesson.words and {crop.path.read_bytes(): crop.card for crop in read_dataset(tmp_path)} == meant
