import shlex
import shutil
import subprocess
from collections import defaultdict

import pytest

from setsight.app.power import POWER_OFF_FILE, power_off
from setsight.app.systemd import Supervisor
from tests.helpers import ROOT
from tests.systemd.programs import only_these, program

UNIT = (ROOT / "systemd/setsight.service").read_text()
DROP_IN = (ROOT / "systemd/only-these-devices.conf").read_text()
PROGRAM = "/opt/setsight/current/bin/setsight"
VERIFY = ("verify", "--recursive-errors=no", "--man=no")
SECURITY = ("security", "--offline=true", "--threshold=30")


def settings(text=UNIT):
    found = defaultdict(list)
    for line in text.splitlines():
        if "=" in line and not line.startswith("#"):
            key, value = line.split("=", 1)
            found[key] += shlex.split(value)
    return dict(found)


def analyze(folder, arguments, unit):
    """systemd-analyze's verdict on a unit, with a stand-in for the installed program."""
    (folder / "setsight.service").write_text(unit.replace(PROGRAM, shutil.which("true")))
    command = [program("systemd-analyze"), *arguments, folder / "setsight.service"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("check", [VERIFY, SECURITY], ids=["verify", "security"])
@pytest.mark.parametrize("unit", [UNIT, UNIT + DROP_IN], ids=["plain", "only-these-devices"])
def test_systemd_accepts_the_unit(tmp_path, check, unit):
    result = analyze(tmp_path, check, unit)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("check", "right", "wrong", "complaint"),
    [
        (VERIFY, "WatchdogSec=", "WatchdogSecs=", "WatchdogSecs"),
        (VERIFY, "Restart=always", "Restart=forever", "forever"),
        (VERIFY, "+/bin/sh", "+/bin/no-such-sh", "no-such-sh"),
        (SECURITY, "CapabilityBoundingSet=\n", "", "Overall exposure"),
    ],
)
def test_those_checks_can_fail(tmp_path, check, right, wrong, complaint):
    result = analyze(tmp_path, check, UNIT.replace(right, wrong))
    assert result.returncode != 0
    assert complaint in result.stdout + result.stderr


def test_the_hardening_leaves_the_devices_and_the_network():
    """systemd-analyze rewards each of these, and cannot know what it would break."""
    unit = settings()
    assert not unit.keys() & {"PrivateDevices", "DeviceAllow", "DevicePolicy", "ProtectClock", "ProcSubset"}
    assert not unit.keys() & {"PrivateNetwork", "IPAddressDeny", "SocketBindDeny", "DynamicUser"}
    assert set(unit["RestrictAddressFamilies"]) == {"AF_UNIX", "AF_NETLINK", "AF_INET", "AF_INET6"}
    assert set(unit["SupplementaryGroups"]) == {"video", "gpio", "spi"}
    assert unit["WorkingDirectory"] == [f"/run/{unit['RuntimeDirectory'][0]}"]


def test_the_unit_powers_off_once_and_only_when_asked(tmp_path):
    (runtime := tmp_path / "run").mkdir()
    (log := tmp_path / "log").touch()
    path = only_these(tmp_path / "bin", ["rm"])
    (path / "systemctl").write_text(f'#!/bin/sh\necho "$@" >> {log}\n')
    (path / "systemctl").chmod(0o755)
    unit = settings(UNIT.replace("/run/setsight", str(runtime)))
    environ = {"PATH": str(path), **dict(pair.split("=") for pair in unit["Environment"])}
    assert environ[POWER_OFF_FILE].startswith(unit["WorkingDirectory"][0])
    shell, *arguments = unit["ExecStopPost"]
    assert shell.startswith("+")

    def after_the_exit():
        subprocess.run([shell[1:], *arguments], env=environ, check=True)
        return log.read_text().splitlines()

    assert after_the_exit() == []
    power_off(Supervisor(environ))
    assert log.read_text() == ""
    assert after_the_exit() == ["--no-block poweroff"]
    assert after_the_exit() == ["--no-block poweroff"]
