import errno
import os
import signal
import stat
import subprocess
import sys
from itertools import repeat

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from setsight.cli import app
from setsight.errors import SetsightError
from setsight.sources import by_name
from setsight.sources.exposure import Paper
from setsight.sources.folder import FolderSource
from setsight.sources.frame import Frame, Outage
from setsight.sources.picamera import PiCamera
from tests.fakes.pi_camera import Rig
from tests.helpers import scene_of

PICTURE = np.full((48, 64, 3), (10, 90, 200), np.uint8)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Ten frames to record from, and a config that makes them the source, so that no test reaches a camera."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.toml").write_text('[camera]\nsource = "frames"')
    (tmp_path / "frames").mkdir()
    for number in range(10):
        cv2.imwrite(f"frames/{number}.png", PICTURE)


def run(*arguments):
    return CliRunner().invoke(app, ["record", *arguments, "--config", "config.toml"], catch_exceptions=False)


def replay(folder):
    frames = list(FolderSource(folder).frames())
    assert all(isinstance(frame, Frame) for frame in frames)
    return frames


def fill_the_disk(monkeypatch, after_syncs):
    def fsync(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode) and next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    room = iter(range(after_syncs))
    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize(
    ("options", "times"),
    [
        ([], np.arange(10) / 10),
        (["--frames", "2"], [0, 0.1]),
        (["--seconds", "0.3"], [0, 0.1, 0.2]),
        (["--fps", "2", "--seconds", "1.2", "--frames", "9"], [0, 0.5, 1]),
    ],
)
def test_it_records_until_the_first_limit(options, times, tmp_path):
    result = run("out", *options)
    assert (result.exit_code, result.stdout) == (0, f"Saved {len(times)} frames ({times[-1]:.1f} s) in out\n")
    assert [frame.time for frame in replay(tmp_path / "out")] == pytest.approx(times)


def test_a_corrupt_frame_is_a_warning_and_a_gap(tmp_path):
    (tmp_path / "frames" / "1.png").write_text("junk")
    result = run("out", "--frames", "2")
    assert "1.png: not a picture" in result.stderr
    assert [frame.time for frame in replay(tmp_path / "out")] == [0, 0.2]


def test_an_outage_is_told_once_and_does_not_outlast_the_time_limit(tmp_path, monkeypatch):
    class Dropping(FolderSource):
        live = True

        def frames(self):
            yield Frame(PICTURE, 0, 5)
            yield from repeat(Outage("the picture was lost"))

    monkeypatch.setattr(by_name, "FolderSource", Dropping)
    result = run("out", "--seconds", "0.1")
    assert (result.exit_code, result.stderr.count("the picture was lost")) == (0, 1)
    assert len(replay(tmp_path / "out")) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["frames"], "frames: this folder is not empty"),
        (["config.toml"], "cannot record here: not a directory"),
        (["out", "--source", "missing.avi"], "missing.avi: no such file"),
    ],
)
def test_a_bad_start_changes_nothing(arguments, message, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(SetsightError, match=message):
        run(*arguments)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("option", ["--fps=0", "--fps=nan", "--seconds=0", "--seconds=inf", "--frames=0", "--source="])
def test_a_bad_option_is_misuse(option):
    assert run("out", option).exit_code == 2


def test_a_full_disk_keeps_the_frames_so_far(tmp_path, monkeypatch):
    fill_the_disk(monkeypatch, after_syncs=5)
    with pytest.raises(SetsightError, match=r"cannot write: no space left on device. Saved 3 frames \(0.2 s\) in out"):
        run("out")
    assert len(replay(tmp_path / "out")) == 3
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize("syncs", [0, 1, 2])
def test_a_disk_full_from_the_start_leaves_the_folder_usable(syncs, tmp_path, monkeypatch):
    fill_the_disk(monkeypatch, syncs)
    with pytest.raises(SetsightError, match=r"no space left on device$"):
        run("out")
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_leaves_a_recording_that_replays(number, tmp_path):
    # A test run in the background inherits an ignored SIGINT.
    program = "import signal, setsight.cli; signal.signal(signal.SIGINT, signal.SIG_DFL); setsight.cli.main()"
    command = [sys.executable, "-c", program, "record", "out", "--source=sim", "--seconds=60", "--config=config.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "out" / "000002.jpg").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        process.send_signal(number)
        output, errors = process.communicate()
    frames = replay(tmp_path / "out")
    assert [frame.time for frame in frames[:3]] == [0, 0.1, 0.2]
    assert errors == "Recording from simulated table, 1536x864. Ctrl-C stops.\n"
    if number != signal.SIGKILL:
        assert (process.returncode, output.split()[:2]) == (0, ["Saved", str(len(frames))])


@pytest.mark.slow
def test_the_pi_camera_is_tuned_to_the_cards(tmp_path, monkeypatch):
    scene = scene_of(surface="dark", zoom=0.5, harshness=0.05, size=(1456, 1088))
    rig = Rig(scene.picture, "imx296").install(monkeypatch)
    monkeypatch.setattr(PiCamera.__init__, "__defaults__", (rig.clock,))
    assert run("out", "--source", "picamera", "--frames", "4").exit_code == 0
    first, *_, last = (Paper.measure(f.pixels, [c.corners for c in scene.cards]) for f in replay(tmp_path / "out"))
    assert (first.level > 240, last.on_target) == (True, True)
    assert not rig.camera.is_open
