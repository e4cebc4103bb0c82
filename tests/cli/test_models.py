import json
import shutil

import pytest

from setsight.vision.model import own_folder, shipped_models, taught_model_path


@pytest.fixture(autouse=True)
def hearts(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (path := taught_model_path("hearts")).parent.mkdir(parents=True)
    shutil.copy(shipped_models()["table"], path)
    return path


def listed(run, line="models"):
    return {model["name"]: model for model in map(json.loads, run(f"{line} --json").stdout.splitlines())}


def test_the_shipped_models_come_before_the_taught_ones(run, hearts):
    models = listed(run)
    assert [(name, model["shipped"], model["reads"]) for name, model in models.items()] == [
        ("phone", True, "screenshots"),
        ("table", True, "photos"),
        ("hearts", False, "photos"),
    ]
    assert (models["hearts"]["path"], models["hearts"]["words"]["color"]) == (str(hearts), ["red", "green", "purple"])
    assert listed(run, "models hearts") == {"hearts": models["hearts"]}
    assert run("models hearts").stdout.startswith("hearts (taught) reads photos\n  red, green, purple; solid")


def test_a_damaged_model_with_an_odd_name_is_listed_and_can_be_removed(run):
    taught_model_path(name := "odd\x1b[2J").write_text("no model")
    assert "odd\\x1b[2J (taught) cannot be used: not an ONNX model" in run("models").stdout
    assert run("models --remove", name).stdout.startswith("Removed odd\\x1b[2J.")
    assert list(listed(run)) == ["phone", "table", "hearts"]


def test_removing_a_model_leaves_every_other_file(run, hearts, tmp_path):
    shutil.copy(hearts, taught_model_path("hearts-previous"))
    (dataset := own_folder() / "datasets/hearts").mkdir(parents=True)
    (dataset / "dataset.json").touch()
    before = set(tmp_path.rglob("*"))
    assert run("models hearts --remove --json") == (0, '{"removed": "hearts"}\n', "")
    assert before - set(tmp_path.rglob("*")) == {hearts}


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [
        ("table", 1, "table comes with setsight"),
        ("stars", 1, "there is no model 'stars': the models are table, hearts"),
        ("../models/hearts", 1, "there is no model"),
        ("shipped/table.onnx", 1, "there is no model"),
        ("", 2, "give the NAME"),
    ],
)
def test_nothing_else_can_be_removed(run, monkeypatch, tmp_path, name, status, cause):
    (shipped := tmp_path / "shipped").mkdir()
    (shipped / "table.onnx").touch()
    # So that a fault here cannot cost the real one.
    for module in ("vision.model", "teach.decks"):
        monkeypatch.setattr(f"setsight.{module}.shipped_models", lambda: {"table": shipped / "table.onnx"})
    before, result = set(tmp_path.rglob("*")), run(f"models --remove {name}")
    assert (result.status, cause in result.stderr, set(tmp_path.rglob("*"))) == (status, True, before)
