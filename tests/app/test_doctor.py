import grp
import os
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from setsight.app.doctor import checkup, strip, wiring
from setsight.config import load
from setsight.config.page_settings import PageSettings, settings_path
from setsight.config.settings import PanelSettings, Settings, StripSettings
from tests.fakes.strings import WledController
from tests.helpers import setsight_process
from tests.phone.adb.absent import no_server, stand_in_for_adb
from tests.recordings.make import ONE_TURN

WIRED = PanelSettings(kind="gpio")


@pytest.fixture(autouse=True)
def adb_calls(tmp_path, monkeypatch):
    with no_server(monkeypatch):
        yield stand_in_for_adb(tmp_path, monkeypatch)


def outcomes(result):
    return {line.split()[1]: line.split()[0] for line in result.stdout.split("\n\n")[0].splitlines()}


@pytest.mark.slow
def test_a_laptop_passes(adb_calls):
    result = setsight_process("doctor", "--source", ONE_TURN, "--panel", "none")
    assert result.returncode == 0
    assert list(outcomes(result)) == ["config", "model", "speed", "camera", "view", "phone", "panel"]
    assert "13 in play, 0 unsure" in result.stdout
    assert "move the camera closer" in result.stdout
    assert not adb_calls.exists()


@pytest.mark.slow
def test_one_failure_does_not_hide_the_next(tmp_path):
    (tmp_path / "bad.onnx").write_text("no")
    result = setsight_process(
        "doctor", "--source", tmp_path / "nowhere", "--model", tmp_path / "bad.onnx", "--panel", "none"
    )
    assert result.returncode == 1
    assert outcomes(result) == {"config": "ok", "model": "FAIL", "camera": "FAIL", "phone": "skip", "panel": "skip"}


@pytest.mark.slow
def test_a_bad_config_drives_no_pins(tmp_path):
    (tmp_path / "c.toml").write_text("[panel.leds]\ngreen = 23")
    result = setsight_process("doctor", "--config", tmp_path / "c.toml", "--panel", "gpio")
    assert (result.returncode, outcomes(result)) == (1, {"config": "FAIL"})
    assert "pin 23 is used twice" in result.stdout


@pytest.fixture
def ready_pi(fake_pi, tmp_path, monkeypatch):
    (tmp_path / "spidev0.0").touch()
    monkeypatch.setattr(wiring, "DEVICES", tmp_path)
    monkeypatch.setattr(wiring, "show_test_pattern", partial(wiring.show_test_pattern, sleep=lambda seconds: None))
    groups = [SimpleNamespace(gr_name=name, gr_gid=gid) for gid, name in enumerate(("video", "gpio", "spi"), 5001)]
    monkeypatch.setattr(grp, "getgrall", lambda: groups)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(os, "getgroups", lambda: [5001, 5002, 5003])
    return fake_pi


def failures():
    return {finding.subject: finding.text for finding in wiring.check_wiring(WIRED) if finding.outcome == "FAIL"}


def test_a_wired_pi_gets_the_pattern(ready_pi):
    assert failures() == {}
    assert {(True, False), (False, True)} <= set(ready_pi.led_history)
    assert ready_pi.dark


@pytest.mark.parametrize("of_service", [False, True])
def test_the_parts_that_were_chosen_on_the_page_are_checked(of_service, ready_pi, tmp_path, monkeypatch):
    def checked(*flagged):
        return {one.subject: one.text for one in checkup.check_up(config, lambda: settings, flagged=flagged)}

    (config := tmp_path / "config.toml").touch()
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path / "own"))
    monkeypatch.setattr(load, "SYSTEM_CONFIG", config if of_service else tmp_path / "other.toml")
    monkeypatch.setattr(checkup, "SERVICE_STATE", tmp_path / "service")
    for name in ("check_model", "check_camera", "check_phone"):
        monkeypatch.setattr(checkup, name, lambda *_: [])
    settings = Settings(panel=PanelSettings(kind="none"))
    path = tmp_path / ("service" if of_service else "own") / settings_path().name
    PageSettings(settings, list, path).choose({"panel.kind": "gpio", "panel.lcd.enabled": False})
    found = checked()
    assert found["SPI"] == "no LCD" and "the green LED" in found["pattern"]
    assert "pattern" not in checked("panel.kind")
    path.write_text("{")
    assert "pattern" not in checked() and path.read_text() == "{"


def test_a_string_that_was_chosen_on_the_page_is_lit_and_left_dark(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    monkeypatch.setattr(strip, "SECONDS_A_COLOUR", 0)
    for name in ("check_model", "check_camera", "check_phone"):
        monkeypatch.setattr(checkup, name, lambda *_: [])
    settings = Settings(panel=PanelSettings(kind="none"))
    with closing(WledController(150)) as wled:
        chosen = {"panel.strip.kind": "wled", "panel.strip.address": wled.address}
        PageSettings(settings, list, settings_path()).keep(chosen)
        last = list(checkup.check_up(None, lambda: settings))[-1]
        assert (last.outcome, last.subject) == ("ok", "string")
        assert [wled.receive().min(axis=0).tolist() for _ in range(2)] == [[0, 25, 0], [25, 0, 0]]
        assert not wled.receive().any()


def test_a_string_with_no_bus_gets_its_remedy(fake_pi):
    last = list(strip.check_strip(StripSettings(kind="apa102")))[-1]
    assert last.outcome == "FAIL" and "dtparam=spi=on" in last.text


def test_missing_groups_and_spi_get_their_remedies(ready_pi, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "getgroups", lambda: [5001])
    (tmp_path / "spidev0.0").unlink()
    found = failures()
    assert "sudo usermod -aG gpio,spi" in found["groups"]
    assert "dtparam=spi=on" in found["SPI"]
    assert ready_pi.led_history == [(False, False)]


def test_pins_held_by_the_service(ready_pi):
    ready_pi.chip.busy.add(22)
    assert "systemctl stop setsight" in failures()["pattern"]
