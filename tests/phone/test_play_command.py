"""`setsight play` as a user runs it: on the simulated phone, and over the real adb server."""

import json
import os
import signal
import subprocess
import sys
import time

import cv2
import pytest

from setsight import Card
from setsight.game import is_set
from setsight.sim.phone.app import App
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter
from setsight.sources.frame import Frame
from setsight.sources.recording import Recorder
from tests.helpers import setsight_process

pytestmark = pytest.mark.slow


def is_a_true_set(proposal):
    return is_set(*(Card(c["number"], c["color"], c["fill"], c["shape"]) for c in proposal["cards"]))


@pytest.fixture
def playing(adb_server, phone):
    """A slow game under way, on a phone that the command takes for a real one."""
    plugged = phone(conditions=Conditions(latency=0.3))
    environment = os.environ | adb_server.environment | {"SCRCPY_SERVER_PATH": str(plugged.server_file)}
    # A test run in the background inherits an ignored SIGINT.
    start = "import signal as s, setsight.cli; s.signal(s.SIGINT, s.default_int_handler); setsight.cli.main()"
    command = [sys.executable, "-c", start, "play", "--json", "--serial", plugged.serial]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            while len(plugged.taps()) < 5:
                assert child.poll() is None
                time.sleep(0.02)
            yield plugged, child
        finally:
            child.kill()


def simulated(*arguments):
    """On a computer that has neither adb nor the `phone` extra."""
    start = "import sys; sys.modules.update(av=None, adbutils=None); import setsight.cli; setsight.cli.main()"
    command = [sys.executable, "-c", start, "play", "--simulate", "--json", *arguments]
    return subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True, timeout=120)


def test_a_simulated_game_at_the_defaults():
    result = simulated("--seed", "3")
    game = json.loads(result.stdout)
    assert (result.returncode, game["finished"], game["sets_left"]) == (0, True, 0)
    assert game["sets"] >= 21
    # A busy machine can bunch two taps, and the phone then loses one. Nothing else may cause a wrong triple.
    assert game["wrong_triples"] <= min(game["lost_taps"], 1)
    assert sum(game["spent"].values()) == pytest.approx(game["seconds"], abs=0.01)


def test_a_dry_run_shows_a_set_and_taps_nothing():
    game = json.loads(simulated("--dry-run", "--plain").stdout)
    assert is_a_true_set(*game["proposals"])
    assert not game["finished"] and game["sets_left"]


def test_ctrl_c_reports_the_game_and_leaves_nothing_on_the_phone(playing):
    plugged, child = playing
    child.send_signal(signal.SIGINT)
    stdout, stderr = child.communicate(timeout=60)
    assert json.loads(stdout)["finished"] is False
    assert "Traceback" not in stderr
    assert (plugged.running(), plugged.files()) == ([], [])


@pytest.mark.parametrize(("fault", "message"), [("unplug", "check the cable"), ("rotate", "was rotated")])
def test_a_fault_in_mid_game_is_one_line(playing, fault, message):
    plugged, child = playing
    getattr(plugged, fault)()
    stdout, stderr = child.communicate(timeout=60)
    assert (child.returncode, json.loads(stdout)["finished"]) == (1, False)
    assert message in stderr.splitlines()[-1] and "Traceback" not in stderr


def test_a_recording_of_changed_screens_is_replayed(tmp_path):
    app, painter, recorder = App(), Painter((360, 800)), Recorder(tmp_path, lossless=True)
    app.start_game(1)
    for number, moment in enumerate([0, 1.1, 1.4, 2.4]):
        recorder.add(Frame(painter.draw(app.view(moment)), number, moment), "phone")
    (proposal,) = json.loads(setsight_process("play", "--source", tmp_path, "--json").stdout)["proposals"]
    assert proposal["frame"] == 2 and is_a_true_set(proposal)


def test_a_lone_screenshot_points_to_solve(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), Painter((360, 800)).draw(App().view(0)))
    result = setsight_process("play", "--source", tmp_path)
    assert "0 sets proposed" in result.stdout and "solve --model phone" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--simulate", "--source", "."], 2, "only one"),
        (["--seed", "1"], 2, "need --simulate"),
        (["--source", "nowhere"], 1, "nowhere: no such file"),
        (["--source", ".", "--model", "table"], 1, "reads photos"),
        (["--simulate", "--profile", "nowhere.toml"], 1, "nowhere.toml: no such file"),
    ],
)
def test_misuse_is_named(arguments, code, message):
    result = setsight_process("play", *arguments)
    assert (result.returncode, result.stdout) == (code, "")
    assert message in result.stderr
