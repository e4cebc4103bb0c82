import io
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from harness.hearts import file_of, scene, screenshot
from harness.owner import add_crops
from setsight.dataset.store import Store
from setsight.errors import DatasetError, SetsightError
from setsight.sources.exposure import Paper
from setsight.sources.picamera import PiCamera
from setsight.teach.extraction import cut_photo
from setsight.teach.lock import locked
from setsight.teach.pictures import frames, gather
from setsight.teach.workflow import Workflow, sole_workflow
from setsight.vision.load import decode_picture, load_picture
from setsight.vision.medium import PHOTOS
from tests.fakes.pi_camera import Rig
from tests.helpers import scene_of


@pytest.mark.slow
def test_the_pi_camera_is_tuned_to_the_cards_before_any_is_learned(monkeypatch):
    table = scene_of(surface="dark", zoom=0.5, harshness=0.05, size=(1456, 1088))
    rig = Rig(table.picture, "imx296").install(monkeypatch)
    monkeypatch.setattr(PiCamera.__init__, "__defaults__", (rig.clock,))
    shown = frames("picamera", None, None)
    first = next(shown).picture.pixels
    shown.close()
    assert Paper.measure(first, [drawn.corners for drawn in table.cards]).on_target
    assert not rig.camera.is_open


def gathered(folder, *pictures, labels=None):
    for picture in pictures:
        (folder / picture["name"]).write_bytes(picture["buffer"])
    (folder / "labels.txt").write_text(labels or "")
    workflow = Workflow("mine", folder / "deck", None)
    gather(workflow, [str(folder / one["name"]) for one in pictures], labels=labels and folder / "labels.txt")
    return workflow


@pytest.mark.slow
def test_a_screenshot_among_photos_is_named_and_passed_over(tmp_path, caplog):
    workflow = gathered(tmp_path, screenshot(), file_of("1.jpg"), file_of("2.jpg"))
    assert "screenshot.png: passed over: this is a screenshot, and mine is taught from photos" in caplog.text
    assert (workflow.medium, len(workflow.labelling.store.paths)) == (PHOTOS, 18)


@pytest.mark.slow
def test_a_label_that_finds_no_card_saves_the_numbered_picture(tmp_path, caplog):
    with pytest.raises(DatasetError, match=r"line 1: 1.jpg has 9 cards, and so no card 10") as refusal:
        gathered(tmp_path, file_of("1.jpg"), labels="1.jpg 10 1 red solid oval")
    numbered = Path(str(refusal.value).partition("numbered in ")[2])
    marks = np.abs(load_picture(numbered).pixels.astype(int) - scene("1.jpg").picture).max(axis=2) > 80
    assert cv2.connectedComponents(cv2.dilate(marks.astype(np.uint8), np.ones((3, 3))))[0] - 1 >= 9
    numbered.unlink()
    gathered(tmp_path, file_of("1.jpg"), labels="1.jpg 5 5 1 red solid oval")
    assert (
        numbered.exists() and f"no card was found at 5, 5 in 1.jpg. Its cards are numbered in {numbered}" in caplog.text
    )


@pytest.mark.slow
def test_crops_from_a_version_that_found_fewer_cards_keep_their_names(tmp_path, reader):
    picture = decode_picture(io.BytesIO(file_of("1.jpg")["buffer"])).pixels
    crops = [cut.crop for cut in cut_photo(picture)]
    earlier = add_crops(Store(tmp_path / "deck"), "1", picture, [crops[1], np.rot90(crops[4], 2), crops[8]])
    workflow = gathered(tmp_path, file_of("1.jpg"))
    assert [workflow.intake.collector.crop_at("1.jpg", place) for place in (2, 5, 9)] == earlier
    assert len(workflow.labelling.store.paths) == 9


def test_a_second_run_on_one_name_or_dataset_is_refused_until_the_first_ends(tmp_path):
    with sole_workflow("mine", tmp_path / "a", None):
        for name, dataset in [("mine", "b"), ("other", "a")]:
            with (
                pytest.raises(SetsightError, match="another setsight teach"),
                sole_workflow(name, tmp_path / dataset, None),
            ):
                pass
    with sole_workflow("mine", tmp_path / "a", None) as workflow:
        assert workflow.name == "mine"


HOLDING = """
import sys
from pathlib import Path
from setsight.teach.lock import locked
with locked(Path(sys.argv[1]), "it"):
    print("held", flush=True)
    input()
"""


def test_a_lock_keeps_another_process_out_and_ends_when_its_holder_is_killed(tmp_path):
    command, path = [sys.executable, "-c", HOLDING], tmp_path / "new/.lock"
    with subprocess.Popen([*command, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(SetsightError, match="another setsight teach is working on it"), locked(path, "it"):
            pass
        holder.kill()
    assert subprocess.run([*command, path], input=b"\n", capture_output=True, check=True).stdout == b"held\n"
