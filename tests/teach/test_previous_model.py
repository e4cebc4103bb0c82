import pytest

from setsight.teach.previous_model import back_up, side_file
from setsight.vision.model import taught_model_path


@pytest.fixture
def teach(tmp_path, monkeypatch):
    """Installs a stand-in for a model, and gives the content of each that there then is."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    taught_model_path("x").parent.mkdir(parents=True)

    def teach(name, content):
        if (model := taught_model_path(name)).exists():
            back_up(name, is_in_use=lambda path: False)
        model.write_text(content)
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
    side_file("x", ".backup.json").write_text("{")
    assert teach("x", "3") == {"x": "3", "x-previous": "1", "x-previous-2": "2"}
