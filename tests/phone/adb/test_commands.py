"""`record` and `doctor` on a simulated phone."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

from setsight.app.doctor import checkup
from setsight.cli import app
from setsight.errors import SetsightError
from setsight.phone.source import Screenshots
from setsight.sim.phone.conditions import Rules
from setsight.sources.folder import FolderSource
from setsight.vision.saving import is_annotated
from tests.phone.adb.rig import SMALL, assert_left_clean
from tests.phone.test_other_apps import NEEDS_A_DEAL
from tests.recordings.make import ONE_TURN

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def workplace(adb_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(adb_server.port))
    monkeypatch.setattr(checkup, "check_model", lambda *_: [])


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def doctor(*arguments):
    result = run("doctor", "--panel", "none", *arguments)
    lines = [line.split(maxsplit=2) for line in result.stdout.split("\n\n")[0].splitlines()]
    return result.exit_code, {subject: f"{outcome} {text}" for outcome, subject, text in lines}


def after_three_screenshots(monkeypatch, action):
    frames = Screenshots.frames

    def watched(self):
        for number, frame in enumerate(frames(self)):
            yield frame
            if number == 2:
                action()

    monkeypatch.setattr(Screenshots, "frames", watched)


def test_record_saves_each_new_screen_without_loss(phone, link_to, tmp_path, monkeypatch):
    handset = phone(conditions=SMALL)
    menu = link_to(handset, fast=False).screenshot().pixels
    after_three_screenshots(monkeypatch, handset.start_game)
    assert run("record", "out", "--source", "phone", "--frames", "2").stdout.startswith("Saved 2 frames")
    first, second = FolderSource(tmp_path / "out").frames()
    assert ((first.pixels == menu).all(), (second.pixels == menu).all()) == (True, False)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["000000.png", "000001.png", "recording.jsonl"]
    assert handset.taps() == []


def test_a_still_screen_is_recorded_until_the_time_is_up_or_the_cable_is_pulled(phone, monkeypatch):
    handset = phone(conditions=SMALL)
    assert run("record", "timed", "--serial", handset.serial, "--seconds", "0.3").stdout.startswith("Saved 1 frame ")
    assert_left_clean(handset)
    after_three_screenshots(monkeypatch, handset.unplug)
    with pytest.raises(SetsightError, match=r"disconnected.*Saved 1 frame"):
        run("record", "out", "--source", "phone")


@pytest.mark.parametrize("command", [["record", "out"], ["doctor"]])
def test_only_a_phone_has_a_serial(command):
    assert run(*command, "--source", "sim", "--serial", "R58").exit_code == 2


def test_doctor_checks_the_phone_instead_of_the_camera(phone, monkeypatch):
    handset = phone(conditions=SMALL)
    monkeypatch.setenv("SCRCPY_SERVER_PATH", str(handset.server_file))
    status, found = doctor("--source", "phone")
    assert (status, list(found)) == (0, ["config", "extra", "adb", "phone", "link", "screen", "app", "panel"])
    assert found["link"].startswith("ok fast link")
    assert found["screen"].startswith("ok 360x800; a screenshot takes")
    assert found["app"] == "ok com.nelis.set is in front"

    handset.server_file.write_text("junk")
    handset.bring_to_front(None)
    status, found = doctor("--serial", handset.serial)
    assert (status, found["link"][:15], found["app"][:9]) == (0, "note plain link", "note none")
    assert "does not run on the phone" in found["link"]
    assert handset.taps() == []
    assert_left_clean(handset)


def test_doctor_prints_a_focus_that_it_cannot_parse(phone):
    phone(conditions=replace(SMALL, focus_form="1f [strange] {}"))
    assert "mCurrentFocus=Window{1f [strange] com.nelis.set/" in doctor("--source", "phone")[1]["app"]


def test_a_game_that_stops_names_the_cause_and_saves_the_last_screen(phone, tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    monkeypatch.setattr("setsight.phone.choosing.LATE", 0.25)
    monkeypatch.setattr("setsight.phone.choosing.LONG", 0.5)
    phone(conditions=replace(SMALL, screen_size=(720, 1600), rules=Rules(deal_button=True)), position=NEEDS_A_DEAL)
    with pytest.raises(SetsightError, match=r"no set here.*setsight profile"):
        run("play", "--plain")
    assert is_annotated(tmp_path / "last-screen.png")
    assert (tmp_path / "last-screen.png").stat().st_mode & 0o777 == 0o600


def test_doctor_fails_only_a_phone_that_was_asked_for(phone):
    def verdicts():
        runs = doctor("--source", "phone"), doctor("--source", str(ONE_TURN))
        return [(status, found["phone"][:4]) for status, found in runs]

    assert verdicts() == [(1, "FAIL"), (0, "skip")]
    phone(conditions=SMALL, state="unauthorized")
    assert verdicts() == [(1, "FAIL"), (0, "note")]
