import socket
import subprocess
import sys
import threading
import zipfile
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import typer

from harness.web.chromium import running
from harness.web.served import NETWORK, PATIENCE, ask, eventually
from setsight.app import appliance, demo
from setsight.cli import invitation
from setsight.cli.demo import run_demo
from setsight.cli.options import serving_at
from setsight.cli.watch import run_appliance
from setsight.config.settings import CameraSettings, PanelSettings, Settings, WebSettings
from setsight.errors import SourceError
from setsight.sources.filters import RealTimeReplay
from setsight.sources.frame import Frame
from setsight.web.token import load_token, load_tokens, token_path
from tests.helpers import ROOT, setsight_process
from tests.recordings.make import ONE_TURN


@pytest.mark.parametrize(
    ("address", "host", "port"),
    [(None, "0.0.0.0", 99), ("81", "0.0.0.0", 81), ("pi.local:81", "pi.local", 81), ("[::1]:81", "::1", 81)],
)
def test_the_option_overrides_the_config(address, host, port):
    web = serving_at(Settings(web=WebSettings(host="0.0.0.0", port=99)), address).web
    assert (web.enabled, web.host, web.port) == (True, host, port)


@pytest.mark.parametrize("address", ["", "pi.local", ":81", "65536", "http://pi:81", "::1:81"])
def test_a_bad_address(address):
    with pytest.raises(typer.BadParameter, match="HOST:"):
        serving_at(Settings(), address)


@pytest.mark.slow
def test_a_stray_argument_is_misuse():
    assert setsight_process("watch", "video.mp4").returncode == 2


@pytest.mark.slow
def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as other:
        result = setsight_process("watch", "--web", other.getsockname()[1], "--source", ONE_TURN)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "the port is in use" in result.stderr


@pytest.mark.slow
def test_without_a_camera_it_says_so_and_reads_photos(photo, tmp_path):
    (tmp_path / "config.toml").write_text("[web]\nport = 0")
    with running("watch", "--web", "--source", "/dev/video999", "--config", tmp_path / "config.toml") as link:
        assert "/dev/video999" in eventually(lambda: ask(link, "/api/state").json["fault"])
        assert ask(link, "/api/photos", "POST", photo.read_bytes()).json["verdict"] == "sets"


@pytest.mark.slow
def test_a_recording_stays_on_show():
    with running("watch", "--source", ONE_TURN, "--web=127.0.0.1:0", "--fps", 100) as link:
        eventually(lambda: ask(link, "/api/state").json["ended"])
        assert ask(link, "/api/state").json["answer"] == "set"
        assert ask(link, "/api/picture").status == 200


def test_a_recording_is_shown_at_its_own_pace():
    waits = []
    source = SimpleNamespace(description="", frames=lambda: (Frame(None, 0, time) for time in (5, 5.5, 60)))
    assert len(list(RealTimeReplay(source, SimpleNamespace(monotonic=lambda: 0, sleep=waits.append)).frames())) == 3
    assert waits == [0.5, 2]


def serving(source, panel="none", **web):
    web = WebSettings(enabled=True, port=0, **web)
    return Settings(camera=CameraSettings(source=str(source)), panel=PanelSettings(kind=panel), web=web)


def test_a_missing_file_is_not_waited_for(tmp_path):
    with pytest.raises(SourceError, match="no such file"):
        run_appliance(serving(tmp_path / "nowhere"), as_json=True)


@pytest.mark.slow
def test_a_camera_that_comes_late_is_used(monkeypatch, capsys):
    outcomes = [SourceError("unplugged"), SourceError("unplugged"), appliance.open_source(serving(ONE_TURN).camera)]

    def open_source(*_):
        if isinstance(outcome := outcomes.pop(0), SourceError):
            raise outcome
        return outcome

    monkeypatch.setattr(appliance, "open_source", open_source)
    monkeypatch.setattr(appliance, "CAMERA_RETRY_SECONDS", 0)
    run_appliance(serving("0"), as_json=True)
    printed = capsys.readouterr()
    assert (printed.err.count("unplugged"), printed.out.count('"board"')) == (1, 3)


def test_the_service_serves_though_its_panel_cannot_be_opened(fake_pi, monkeypatch, capsys):
    fake_pi.chip.busy.add(fake_pi.settings.leds.green)
    monkeypatch.setattr(appliance.Supervisor, "present", True, raising=False)
    run_appliance(serving(ONE_TURN, "gpio"), as_json=True)
    printed = capsys.readouterr()
    assert "goes on without the panel" in printed.err and printed.out.count('"board"') == 3


def test_the_lcds_qr_code_is_the_guests_link(fake_pi, monkeypatch, capsys):
    scanned = []

    def frames():
        for button in (None, "mode", "mode", "next"):
            if button:
                fake_pi.press(button)
            fake_pi.settle()
            scanned.append(cv2.QRCodeDetectorAruco().detectAndDecode(np.array(fake_pi.lcd))[0])
        yield from ()

    source = SimpleNamespace(live=True, description="", frames=frames, close=lambda: None)
    monkeypatch.setattr(appliance, "open_source", lambda *_: source)
    run_appliance(serving("0", "gpio", host=NETWORK), as_json=False)
    link = scanned[0]
    assert scanned == [link, link, "", link]
    assert link.endswith(f"/?token={load_tokens(token_path()).guest}")
    assert f"the web view is at {link.partition('?')[0]}?token={load_token(token_path())}\n" in capsys.readouterr().err


@pytest.mark.parametrize(("desktop", "wanted"), [(True, True), (True, False), (False, True)])
def test_the_demo_opens_a_browser_where_there_is_one(desktop, wanted, monkeypatch, capsys):
    opened, before = [], set(threading.enumerate())
    monkeypatch.setattr(invitation.webbrowser, "open", opened.append)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(demo.SimulatedSource, "frames", lambda _: iter(()))
    monkeypatch.setenv("DISPLAY", ":99" if desktop else "")
    run_demo(0, "0", wanted)
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
    assert opened == [capsys.readouterr().out.split()[4]] * (desktop and wanted)


@pytest.mark.parametrize(("host", "status"), [("127.0.0.1", 200), (NETWORK, 401)])
def test_the_demo_needs_no_token_while_it_serves_only_this_computer(host, status, monkeypatch):
    def visit(server):
        statuses.extend(ask(server.link, path, Authorization=None).status for path in ("/", "/api/state"))

    statuses = []
    monkeypatch.setattr(demo.SimulatedSource, "frames", lambda _: iter(()))
    demo.serve_demo(Settings(web=WebSettings(host=host, port=0)), 0, visit)
    assert statuses == [status, status]


@pytest.mark.slow
def test_the_page_ships_in_the_wheel(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    wanted = {f"setsight/web/static/{path.name}" for path in (ROOT / "device/setsight/web/static").iterdir()}
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())
