import os
import shutil
import struct
import subprocess
import sys

import cv2
import numpy as np
import pytest

from setsight.errors import PhoneError
from tests.fakes.android.bench import PACKAGE, AdbServer, SimulatedPhone
from tests.fakes.android.host import PATIENCE, Host, read

FOCUS = "dumpsys window | grep -m 1 mCurrentFocus"


@pytest.mark.parametrize(
    ("line", "status", "output"),
    [
        ("wm size; getprop ro.build.version.sdk", 0, "Physical size: 1080x2400\n34\n"),
        ("nope 2>/dev/null && echo no; echo \"got $?\" '$?'", 0, "got 127 $?\n"),
        ("nope 2>&1", 127, "/system/bin/sh: nope: inaccessible or not found\n"),
        ("A=b exec echo one; echo two", 0, "one\n"),
        ("dumpsys power | grep -E 'mWakefulness=|nothing'", 0, "  mWakefulness=Awake\n"),
        ("dumpsys power | grep 'mWakefulness=|nothing'", 1, ""),
        ("echo 'unclosed", 1, ""),
    ],
)
def test_command_lines(shared_host, line, status, output):
    assert shared_host.shell(line)[:2] == (status, output)


def test_the_first_shell_protocol_has_no_frames(shared_host):
    assert read(shared_host.open("shell:nope; echo X$?")).endswith(b"not found\nX127\n")


def test_push_and_remove(shared_host, tmp_path):
    (tmp_path / "big").write_bytes(bytes(200_000))
    assert shared_host.adb("push", tmp_path / "big", "/system/big").returncode == 1
    assert shared_host.adb("push", tmp_path / "big", "/data/local/tmp/").returncode == 0
    assert "/data/local/tmp/big" in shared_host.phone.files()
    assert shared_host.shell("rm -f /data/local/tmp/big /data/local/tmp/none")[0] == 0
    assert "/data/local/tmp/big" not in shared_host.phone.files()


def test_raw_and_png_screenshots_agree(shared_host):
    raw = shared_host.adb("exec-out", "screencap").stdout
    png = cv2.imdecode(np.frombuffer(shared_host.adb("exec-out", "screencap", "-p").stdout, np.uint8), cv2.IMREAD_COLOR)
    assert struct.unpack("<4I", raw[:16]) == (1080, 2400, 1, 1)
    assert (np.frombuffer(raw[16:], np.uint8).reshape(2400, 1080, 4)[..., 2::-1] == png).all()


def test_taps_reach_only_the_app_in_front(host):
    phone = host.phone
    phone.bring_to_front("com.example.gallery")
    assert "u0 com.example.gallery/" in host.shell(f"input tap 540 1363; {FOCUS}")[1]
    phone.bring_to_front(None)
    assert "NotificationShade" in host.shell(FOCUS)[1] and phone.results() == []
    phone.bring_to_front(PACKAGE)
    host.shell("input tap 540 1363")
    assert [tap.package for tap in phone.taps()] == ["com.example.gallery", PACKAGE] and len(phone.results()) == 1


def test_faults(host):
    phone = host.phone
    phone.block_taps()
    status, _, errors = host.shell("input tap 540 1363")
    assert status == 255 and "INJECT_EVENTS" in errors and phone.taps() == []
    phone.rotate()
    phone.switch_screen(False)
    assert "mWakefulness=Asleep" in host.shell("dumpsys power")[1]
    assert read(host.open("exec:screencap"), 16) == struct.pack("<3I", 2400, 1080, 1) + b"\0\0\0\xff"
    phone.unplug()
    assert "not found" in host.shell("echo")[2]


@pytest.mark.parametrize("state", ["unauthorized", "offline"])
def test_a_phone_that_cannot_be_used(adb_server, state):
    with SimulatedPhone(adb_server, state=state) as phone:
        assert f"device {state}" in Host(adb_server, phone).shell("echo")[2]
    assert phone.serial not in adb_server.ask("host:devices")


def test_missing_adb_is_named(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(PhoneError, match="needs adb"):
        AdbServer()


@pytest.mark.usefixtures("adb_server")
def test_the_phone_dies_with_its_parent(tmp_path):
    script = "import os; from tests.fakes.android.bench import *; phone = SimulatedPhone(AdbServer()); os._exit(3)"
    # The phone inherits stderr, so this returns only when it has gone too.
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (3, b"")
