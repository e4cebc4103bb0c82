import pytest

from setsight.game import DECK
from setsight.teach.install import candidate_path, install
from setsight.vision.model import taught_model_path
from tests.helpers import write_dataset


@pytest.fixture
def teach(tmp_path, monkeypatch):
    """Installs a stand-in for a model, and gives the content of each that there then is."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    dataset = write_dataset(tmp_path / "cards", DECK[:1])
    candidate_path("x").parent.mkdir(parents=True)

    def teach(name, content):
        candidate_path(name).write_text(content)
        model, _ = install(name, dataset, force=False)
        return {path.stem: path.read_text() for path in model.parent.glob("*.onnx")}

    return teach


def test_the_last_model_is_kept(teach):
    assert teach("x", "1") == {"x": "1"}
    assert teach("x", "2") == {"x": "2", "x-previous": "1"}
    assert teach("x", "3") == {"x": "3", "x-previous": "2"}


def test_a_model_that_was_taught_under_the_backups_name_stays(teach):
    teach("x-previous", "mine")
    for content in "123":
        models = teach("x", content)
    assert models == {"x": "3", "x-previous": "mine", "x-previous-2": "2"}


def test_a_model_that_was_copied_over_the_backup_stays(teach):
    teach("x", "1")
    teach("x", "2")
    taught_model_path("x-previous").write_text("mine")
    assert teach("x", "3") == {"x": "3", "x-previous": "mine", "x-previous-2": "2"}


def test_with_a_damaged_note_no_backup_is_replaced(teach):
    teach("x", "1")
    teach("x", "2")
    candidate_path("x").with_suffix(".backup.json").write_text("{")
    assert teach("x", "3") == {"x": "3", "x-previous": "1", "x-previous-2": "2"}
