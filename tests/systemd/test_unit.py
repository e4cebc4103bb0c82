import re
import shlex
import shutil
import subprocess
from collections import defaultdict

import pytest

from harness.programs import program
from setsight.machine.client import SOCKET_VARIABLE
from setsight.machine.network_manager import HOTSPOT
from tests.helpers import ROOT

UNIT = (ROOT / "systemd/setsight.service").read_text()
DROP_IN = (ROOT / "systemd/only-these-devices.conf").read_text()
ROOTS_UNITS = {path.name: path.read_text() for path in sorted(ROOT.glob("systemd/setsight-*"))}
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


def analyze(folder, arguments, unit, name="setsight.service"):
    """systemd-analyze's verdict on a unit, with a stand-in for the installed program."""
    for other, text in {**ROOTS_UNITS, name: unit}.items():
        (folder / other).write_text(re.sub(r"/opt/setsight/current/bin/\w+", shutil.which("true"), text))
    command = [program("systemd-analyze"), *arguments, folder / name]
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
        (VERIFY, PROGRAM, "/bin/no-such-program", "no-such-program"),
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


@pytest.mark.parametrize("name", ROOTS_UNITS)
def test_systemd_accepts_roots_units(tmp_path, name):
    result = analyze(tmp_path, VERIFY, ROOTS_UNITS[name], name)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_units_the_installer_and_the_program_agree():
    socket = settings(ROOTS_UNITS["setsight-machine.socket"])
    assert f"{SOCKET_VARIABLE}={socket['ListenStream'][0]}" in settings()["Environment"]
    assert (socket["SocketGroup"], socket["SocketMode"]) == (settings()["User"], ["0660"])
    assert f"hotspot={HOTSPOT} " in (ROOT / "systemd/install.sh").read_text()
