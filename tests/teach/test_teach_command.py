"""A miniature of the whole path, and its refusals."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from harness.strange_decks import DECKS, photo_of
from setsight import Doubt, Reader
from setsight.app.rig import Rig
from setsight.config.page_settings import PageSettings
from setsight.config.settings import Settings
from setsight.game.words import STANDARD_WORDS
from setsight.panel.wording import caption
from setsight.sim.scene import deal
from setsight.table.session import Session
from setsight.table.state import TableState
from tests.helpers import scene_of, setsight
from tests.panel.tables import FOUND


@pytest.fixture
def home(tmp_path):
    return {"env": os.environ | {"XDG_DATA_HOME": str(tmp_path / "home")}, "cwd": tmp_path}


WITHOUT_PYTORCH = "import sys; sys.modules['torch'] = None; from setsight.cli import main; main()"


@pytest.mark.slow
def test_from_photos_to_a_model_in_use_by_name_with_no_pytorch(hearts, home, tmp_path):
    (skin, words), rng = DECKS["hearts"], np.random.default_rng(5)
    scene = photo_of(deal(12, rng), skin, rng, surfaces=["dark"])
    cv2.imwrite(str(tmp_path / "fresh.jpg"), scene.picture)
    (tmp_path / "torn.jpg").write_bytes(b"?")
    (model := tmp_path / "home/setsight/models/mine.onnx").parent.mkdir(parents=True)
    model.write_bytes(b"an earlier model")
    arguments = [
        "teach",
        "mine",
        hearts[0] / "photos",
        "torn.jpg",
        "--labels",
        hearts[0] / "labels.txt",
        "--steps",
        "9",
    ]
    command = [sys.executable, "-c", WITHOUT_PYTORCH, *arguments]
    taught = subprocess.run(command, capture_output=True, text=True, check=True, **home)
    assert "torn.jpg: not a picture" in taught.stderr and "warning" not in taught.stderr
    assert "81 cards: 12 named, 69 proposed" in taught.stdout and "kept as mine-previous" in taught.stdout
    cards = json.loads(setsight("solve", "fresh.jpg", "--model", "mine", "--json", **home).stdout)["cards"]
    assert {card["label"] for card in cards if card["sure"]} == {str(words.label(one.card)) for one in scene.cards}
    assert {card["shape"] for card in cards} <= {"diamond", "oval", "squiggle"}

    standard = Reader(model).read(scene_of().picture)
    assert standard.verdict == "unsure" and "--model table" in standard.warnings[0]
    assert caption(TableState().with_board(replace(FOUND.board, reading=standard))) == "Use the table model"
    third = Reader(model).read(photo_of(deal(12, rng), DECKS["houses"][0], rng).picture)
    assert {seen.doubts for seen in third.cards} == {(Doubt.UNKNOWN_DECK,)} and not third.warnings
    rig = Rig(PageSettings(Settings(model=str(model)), list), session := Session())
    assert len(session.state.symbols) == 27 and rig.host.game.words.shape != STANDARD_WORDS.shape

    # The same cards give the same model, which must not push the earlier one out.
    subprocess.run(command, capture_output=True, check=True, **home)
    assert model.with_stem("mine-previous").read_bytes() == b"an earlier model"


@pytest.mark.slow
def test_labels_that_do_not_fit_their_cards_stop_the_run(hearts, home, tmp_path):
    lines = [line.split(maxsplit=3) for line in (hearts[0] / "labels.txt").read_text().splitlines()]
    shifted = [" ".join([*line[:3], other[3]]) for line, other in zip(lines, lines[1:] + lines[:1], strict=True)]
    (tmp_path / "labels.txt").write_text("\n".join(shifted))
    result = setsight("teach", "mine", hearts[0] / "photos", "--labels", "labels.txt", **home)
    assert result.returncode == 1
    assert "this card does not look like" in result.stderr and "do not fit their cards" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "labels", "code", "message"),
    [
        (["table", "0.jpg"], None, 2, "shipped model"),
        (["../up", "0.jpg"], None, 2, "name of letters"),
        (["mine"], None, 2, "give pictures"),
        (["mine", "blank.png"], None, 1, "no cards were found"),
        (["mine", "0.jpg"], "0.jpg 10 1 red solid oval", 1, "line 1: 0.jpg has 9 cards"),
        (["mine", "0.jpg"], "1.jpg 1 1 red solid oval", 1, "line 1: 1.jpg is not among the pictures"),
        (["mine", "0.jpg"], "0.jpg 1 1 red solid oval", 1, "Teaching needs"),
    ],
)
def test_refusals(hearts, home, tmp_path, arguments, labels, code, message):
    shutil.copy(hearts[0] / "photos/0.jpg", tmp_path)
    cv2.imwrite(str(tmp_path / "blank.png"), np.full((600, 800, 3), (30, 60, 90), np.uint8))
    (tmp_path / "labels.txt").write_text(labels or "0.jpg 1 not a card")
    result = setsight("teach", *arguments, "--labels", "labels.txt", **home)
    assert result.returncode == code and message in " ".join(result.stderr.replace("│", " ").split())
    assert not list(tmp_path.rglob("*.onnx"))
