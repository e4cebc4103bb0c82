import shlex

import pytest

from setsight.cli.teach import review_labels
from setsight.sources.exposure import Paper
from setsight.sources.picamera import PiCamera
from setsight.teach.pictures import frames
from setsight.teach.workflow import Workflow
from setsight.web.review import serve
from tests.fakes.pi_camera import Rig
from tests.helpers import scene_of


def test_the_pi_camera_is_tuned_to_the_cards_before_any_is_learned(monkeypatch):
    scene = scene_of(surface="dark", zoom=0.5, harshness=0.05, size=(1456, 1088))
    rig = Rig(scene.picture, "imx296").install(monkeypatch)
    monkeypatch.setattr(PiCamera.__init__, "__defaults__", (rig.clock,))
    shown = frames("picamera", None, None)
    first = next(shown).picture.pixels
    shown.close()
    assert Paper.measure(first, [drawn.corners for drawn in scene.cards]).on_target
    assert not rig.camera.is_open


def test_an_interrupted_review_names_the_command_that_goes_on_with_it(photo, tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(serve, "review", interrupt)
    workflow = Workflow("mine", tmp_path / "my cards", "table")
    workflow.gather([str(photo)], None, None, None, None)
    with pytest.raises(KeyboardInterrupt):
        review_labels(workflow, None)
    command = shlex.split(capsys.readouterr().err.split("`")[1])
    assert command == ["setsight", "teach", "mine", "--dataset", str(tmp_path / "my cards"), "--from", "table"]
