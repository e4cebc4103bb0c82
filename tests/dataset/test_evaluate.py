import json
from dataclasses import replace

import cv2
import numpy as np
import onnx
import pytest
from typer import Typer
from typer.testing import CliRunner

from setsight import Card
from setsight.cli.evaluate import evaluate
from setsight.dataset import evaluation
from setsight.dataset.contact_sheet import MOST_ON_A_SHEET, draw_contact_sheet
from setsight.dataset.evaluation import Classified
from setsight.dataset.folders import LabelledCrop, folder_name, read_dataset
from setsight.dataset.manifest import Manifest, save_manifest
from setsight.game import DECK
from setsight.game.words import STANDARD_WORDS, Words
from setsight.sim.deck import draw_card
from setsight.vision.classifier import Classifier
from setsight.vision.crop import whole_picture
from setsight.vision.model import CLEAR, METADATA_KEY, find_model
from setsight.vision.photo.candidates import classify_places
from setsight.vision.pyramid import Pyramid
from setsight.vision.saving import is_annotated
from tests.helpers import setsight, write_dataset

OWN_WORDS = Words(color=("rose", "lime", "plum"), shape=("kite", "pill", "worm"))


def run(*arguments):
    """In this process, which is quicker."""
    app = Typer()
    app.command()(evaluate)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.fixture
def flawless(tmp_path):
    return write_dataset(tmp_path / "crops", DECK[:3])


@pytest.fixture
def misfiled(flawless):
    cv2.imwrite(str(flawless / "1-red-solid-oval/misfiled.png"), draw_card(Card.parse("1 green solid oval")))
    return flawless


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """The shipped model, with words of its own."""
    model, path = onnx.load(find_model("table")), tmp_path_factory.mktemp("model") / "own.onnx"
    onnx.helper.set_model_props(model, {METADATA_KEY: replace(Classifier("table").info, words=OWN_WORDS).to_json()})
    onnx.save(model, path)
    return path


def test_json_has_each_card_and_each_confusion_in_standard_words(misfiled, taught):
    result = run(misfiled, "--json", "--model", taught)
    report = json.loads(result.stdout)
    assert (report["cards"], report["right"], result.stderr) == (4, 3, "")
    assert report["per_card"] == {
        "1 red solid diamond": {"cards": 1, "right": 1},
        "1 red solid oval": {"cards": 2, "right": 1},
        "1 red solid squiggle": {"cards": 1, "right": 1},
    }
    none = {"red": 0, "green": 0, "purple": 0}
    assert report["confusion"]["color"] == {"red": none | {"red": 3, "green": 1}, "green": none, "purple": none}
    assert report["confusion"]["number"]["1"] == {"1": 4, "2": 0, "3": 0}
    assert report["mistakes"][0]["read"] == "1 green solid oval"


def test_text_is_in_the_models_words_and_lists_only_cards_with_mistakes(misfiled, taught):
    result = run(misfiled, "--model", taught)
    expected = {"color read as rose lime plum", "rose 3 1 0", "pill 0 2 0", "1 rose solid pill 1 of 2 right 50%"}
    assert expected <= set(rows(result.stdout))
    assert "misfiled.png: read as 1 lime solid pill" in result.stdout
    assert "1 rose solid kite" not in result.stdout
    assert "--out" in result.stderr


def test_a_dataset_may_give_the_models_words_other_places(tmp_path, taught):
    write_dataset(tmp_path, DECK[:3], lambda card: folder_name(DECK[(card.index + 1) % 3]))
    save_manifest(tmp_path, Manifest(words=replace(OWN_WORDS, shape=("worm", "kite", "pill"))))
    assert json.loads(run(tmp_path, "--json", "--model", taught).stdout)["right"] == 3


@pytest.mark.slow
def test_the_sheet_replaces_an_earlier_one_and_never_a_photo(misfiled, photo, tmp_path):
    for _ in range(2):
        assert "Saved 1 mistake to" in run(misfiled, "--out", tmp_path / "sheet.jpg").stderr
    assert is_annotated(tmp_path / "sheet.jpg")
    before = photo.read_bytes()
    refused = setsight("evaluate", misfiled, "--out", photo)
    assert (refused.returncode, photo.read_bytes()) == (1, before)
    assert "setsight did not make it" in refused.stderr


def test_without_mistakes_there_is_no_sheet(flawless, tmp_path):
    assert run(flawless).stderr == ""
    assert "No mistakes" in run(flawless, "--out", tmp_path / "sheet.jpg").stderr
    assert not (tmp_path / "sheet.jpg").exists()


@pytest.mark.slow
def test_a_capped_sheet_says_so(tmp_path):
    write_dataset(tmp_path / "crops", DECK, lambda card: folder_name(DECK[card.index - 1]))
    result = run(tmp_path / "crops", "--json", "--out", tmp_path / "sheet.jpg")
    assert f"Saved the {MOST_ON_A_SHEET} surest of 81 mistakes" in result.stderr
    assert len(json.loads(result.stdout)["mistakes"]) == 81


def test_the_sheet_shows_crops_of_any_proportions_surest_first_in_the_models_words(tmp_path):
    def mistake(name, size, color, confidence):
        cv2.imwrite(str(tmp_path / name), np.full((*size, 3), color, np.uint8))
        return Classified(LabelledCrop(tmp_path / name, DECK[0]), DECK[1], confidence)

    mistakes = [mistake("upright.png", (900, 40), (255, 0, 0), 0.5), mistake("square.png", (50, 50), (0, 255, 0), 0.9)]
    sheet = draw_contact_sheet(mistakes, OWN_WORDS)
    blue, green = (np.nonzero((sheet == color).all(axis=2))[1] for color in [(255, 0, 0), (0, 255, 0)])
    assert green.max() < blue.min()
    assert (sheet != draw_contact_sheet(mistakes, STANDARD_WORDS)).any()


def test_a_card_in_poor_view_has_the_confidence_that_a_reading_gives_its_crop(flawless, monkeypatch):
    classifier, (crop, *_) = Classifier("table"), read_dataset(flawless)
    clear, picture = classifier.classify(crop.load()[None]), cv2.imread(str(crop.path))
    assert evaluation.evaluate(classifier, [crop]).answers[0].sure
    in_glare = replace(clear, views=np.array([[0.2, 0, 0.8, 0, 0]]))
    monkeypatch.setattr(classifier, "classify", lambda *_: in_glare)
    (answer,) = evaluation.evaluate(classifier, [crop]).answers
    read = classify_places(Pyramid(picture), whole_picture(picture)[None], classifier)
    assert answer.confidence == pytest.approx(read.legible[0] * read.views[0, CLEAR])
    assert answer.right and not answer.sure
