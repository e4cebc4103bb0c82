"""Files in format 1, as the release that brought each in wrote or read it. Nothing in `stored/` may ever be changed."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from setsight import Reader
from setsight.config.load import load_settings
from setsight.config.page_settings import PageSettings
from setsight.config.settings import Settings
from setsight.dataset.folders import read_dataset
from setsight.dataset.store import Store
from setsight.match.recap import recap
from setsight.match.store import GameStore
from setsight.phone.profile import load_profile
from setsight.sources.folder import FolderSource
from setsight.vision.classifier import Classifier
from setsight.web.token import load_token
from tests.helpers import names

STORED = Path(__file__).with_name("stored")


def values_lost(written, opened):
    """The keys of a TOML file whose values differ in what was opened."""
    for key, value in written.items():
        if isinstance(value, dict):
            yield from values_lost(value, opened[key])
        elif opened[key] != value:
            yield key, opened[key]


def test_config():
    written = tomllib.loads((STORED / "config.toml").read_text())
    opened = load_settings(STORED / "config.toml").model_dump(mode="json")
    assert dict(values_lost(written, opened)) == {"source": "1", "reset": None}


@pytest.mark.parametrize("name", ["profile.toml", "profile-2.toml"])
def test_phone_profile(name):
    written = tomllib.loads((STORED / name).read_text())
    assert not dict(values_lost(written, load_profile(STORED / name).model_dump(mode="json", by_alias=True)))


def test_recording():
    frames = list(FolderSource(STORED / "recording").frames())
    assert [(frame.time, frame.size) for frame in frames] == [(0, (64, 36)), (0.25, (64, 36)), (1.5, (64, 36))]
    assert [frame.pixels[..., 0].mean() for frame in frames] == pytest.approx([40, 100, 160], abs=2)


def test_dataset(tmp_path):
    store = Store(shutil.copytree(STORED / "dataset", tmp_path / "dataset"))
    manifest = store.manifest
    assert (len(store.paths), store.filed_by_hand, manifest.screens) == (4, {}, False)
    assert list(map(str, manifest.labels.values())) == ["1 olive solid heart", "2 cyan striped moon", "None"]
    filed = [str(manifest.words.label(crop.card)) for crop in read_dataset(store.folder)]
    assert filed == ["1 olive solid heart", "2 cyan striped moon", "3 magenta open bolt"]
    store.save(manifest)
    assert (store.folder / "dataset.json").read_text() == (STORED / "dataset/dataset.json").read_text()


def test_web_token(tmp_path):
    assert load_token(Path(shutil.copy(STORED / "web-token.json", tmp_path))) == "only-for-tests-0123456"


def test_games(tmp_path):
    store = GameStore(Path(shutil.copy(STORED / "games.db", tmp_path)))
    game, summary = store.load(1), store.summaries()[1]
    assert game.scoreboard.scores == summary.scores == {"Ann": 4, "Zo\xeb": 2}
    assert (len(recap(game)["steps"]), game.setup.rules, summary.winners) == (9, "junior", ["Ann"])


def test_page_settings(tmp_path):
    path = Path(shutil.copy(STORED / "page-settings.json", tmp_path))
    settings, written = PageSettings(Settings(), lambda: ["hearts"], path), json.loads(path.read_text())["settings"]
    assert json.loads(json.dumps({key: settings.value(key) for key in written})) == written


def test_models(scene):
    table, phone = Classifier(STORED / "table.onnx").info, Classifier("phone").info
    assert (table.screens, phone.screens, table.training["steps"] > 0, table.scores["card"] > 0.9) == (0, 1, 1, 1)
    reading = Reader(STORED / "table.onnx").read(scene.picture)
    assert names(reading) == names(scene)
    assert all(seen.sure for seen in reading.cards) and not reading.unread
