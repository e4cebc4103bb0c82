import re
import subprocess

import numpy as np
import pytest

from hardware.layout import CAMERAS
from hardware.wooden_stand import REACH
from harness.programs import program
from tests.hardware.tolerance import widest_view
from tests.helpers import ROOT

BED = 180
pytestmark = pytest.mark.slow


def render(folder, part, *settings):
    """OpenSCAD's log, and the triangles."""
    stl = folder / "out.stl"
    defines = [f"-D{setting}" for setting in (f'part="{part}"', *settings)]
    command = [program("openscad"), "--hardwarnings", *defines, "-o", stl, ROOT / "hardware/stand.scad"]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    vertices = re.findall(r"vertex (\S+) (\S+) (\S+)", stl.read_text()) if stl.exists() else []
    return log, np.array(vertices, float).reshape(-1, 3, 3)


@pytest.mark.parametrize("part", ["foot", "elbow", "head", "panel"])
def test_a_part_is_one_solid_that_lies_on_a_small_printers_bed(tmp_path, part):
    log, triangles = render(tmp_path, part)
    assert re.search(r"Simple: +yes.*Volumes: +2\n", log, re.DOTALL), log  # the part, and the air around it
    assert np.ptp(triangles.reshape(-1, 3), axis=0).max() <= BED
    heights = triangles[..., 2]
    assert heights.min() == pytest.approx(0, abs=0.01)
    on_bed = triangles[heights.max(axis=1) < 0.01]
    area = np.linalg.norm(np.cross(on_bed[:, 1] - on_bed[:, 0], on_bed[:, 2] - on_bed[:, 0]), axis=1).sum() / 2
    assert area > 1000


@pytest.mark.parametrize("camera", CAMERAS, ids=lambda camera: camera.name)
def test_the_parts_fit_and_the_camera_sees_none_of_them(tmp_path, camera):
    view = f"view_degrees={widest_view(camera)}"
    log, _ = render(tmp_path, "clashes", f"height={camera.height}", f"reach={REACH}", view)
    assert "top level object is empty" in log


def test_a_foot_in_the_picture_is_a_clash(tmp_path):
    _, triangles = render(tmp_path, "clashes", "reach=200")
    assert len(triangles)
