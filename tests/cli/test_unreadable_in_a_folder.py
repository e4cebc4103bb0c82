"""No command passes over a picture in silence."""

import cv2
import pytest

from setsight.game import DECK
from setsight.sim.deck import draw_card
from setsight.teach.pictures import files
from tests.helpers import write_dataset

UNREADABLE = ("raw.CR3", "new.jxl", "download.jpg_large")


@pytest.fixture
def folder(tmp_path):
    """It is a folder of photos, a folder of frames, and one card of a dataset."""
    folder = next(write_dataset(tmp_path / "dataset", DECK[:1]).iterdir())
    for name in UNREADABLE:
        (folder / name).write_bytes(cv2.imencode(".jpg", draw_card(DECK[0]))[1])
    (folder / "notes.txt").write_text("dealt by Ann")
    return folder


@pytest.mark.parametrize(
    "line",
    [
        "solve --json {}",
        "evaluate {}/..",
        *(
            pytest.param(line, marks=pytest.mark.slow)
            for line in ("watch --json --source {}", "record copy --source {}", "play --source {}")
        ),
    ],
)
def test_each_one_is_named(run, folder, line):
    status, _, stderr = run(line.format(folder))
    assert (status, [name for name in (*UNREADABLE, "notes.txt") if name in stderr]) == (0, list(UNREADABLE))
    (folder / "damaged.avif").write_bytes(b"\0\0\0\x1cftypavif")
    assert "damaged.avif: " in run(line.format(folder).replace("copy", "again")).stderr


def test_teaching_names_each_one(folder, caplog):
    (folder / "damaged.avif").touch()
    assert len(list(files([str(folder)]))) == 1
    assert all(name in caplog.text for name in (*UNREADABLE, "damaged.avif"))
