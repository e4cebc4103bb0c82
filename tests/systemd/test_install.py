"""Runs the real installer in a scratch root, with none of this machine's system commands on its PATH."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from harness.programs import only_these
from setsight.config.settings import Settings
from tests.app.qr import scanned
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

REAL = "cat chmod cmp cp dirname flock git grep install ln mkdir mktemp mv readlink rm sed sort tr"
FAKE = "apt-get chown dpkg dpkg-query getent groupadd id nmcli runuser sleep sync systemctl useradd"
FAKE_PI = Path(__file__).with_name("fake_pi.sh")
EXAMPLE = "device/setsight/config/example.toml"
WEB = {"enabled": True, "host": "0.0.0.0"}
SETSIGHT_IN_ROOT = """#!{python}
import os, pathlib, sys
sys.path[:0] = {path!r}
import setsight.app.link, setsight.cli, setsight.config.load
root = pathlib.Path(os.environ["SETSIGHT_TEST_ROOT"])
setsight.config.load.SYSTEM_CONFIG = root / "etc/setsight/config.toml"
setsight.app.link.SERVICE_STATE = root / "var/lib/setsight"
setsight.cli.main()
"""


class Pi:
    def __init__(self, folder):
        self.root, self.state, self.clone = folder / "root", folder / "state", folder / "my clone"
        self.config = self.root / "etc/setsight/config.toml"
        self.launcher = self.root / "usr/local/bin/setsight"
        self.unit = self.root / "etc/systemd/system/setsight.service"
        for name in ("etc", "usr/bin"):
            (self.root / name).mkdir(parents=True)
        (self.state / "broken").mkdir(parents=True)
        self.set(uid="0", architecture="arm64", numpy="1.24.2", packages="", groups="video\n", users="")
        self.set(**{"picamera2-in-apt": "0.3.31"}, status="")
        self.release("bookworm")

        self.path = only_these(folder / "bin", REAL.split())
        for command in [*(self.path / name for name in FAKE.split()), self.root / "usr/bin/python3"]:
            command.symlink_to(FAKE_PI)
        shutil.copytree(ROOT / "systemd", self.clone / "systemd")
        (self.clone / EXAMPLE).parent.mkdir(parents=True)
        shutil.copy(ROOT / EXAMPLE, self.clone / EXAMPLE)
        self.pull("1")

    def set(self, **facts):
        for name, value in facts.items():
            (self.state / name).write_text(value)

    def get(self, name):
        return (self.state / name).read_text().strip() if (self.state / name).exists() else None

    def release(self, codename):
        (self.root / "etc/os-release").write_text(f"ID=debian\nVERSION_CODENAME={codename}\n")

    def pull(self, version):
        (self.clone / "pyproject.toml").write_text(version)
        with (self.clone / "systemd/setsight.service").open("a") as unit:
            unit.write(f"# version {version}\n")

    def runs_the_real_link_command(self):
        (self.state / "real-setsight").write_text(SETSIGHT_IN_ROOT.format(python=sys.executable, path=sys.path))
        (self.state / "real-setsight").chmod(0o755)

    def breaks(self, step):
        (self.state / "broken" / step).touch()

    def install(self, *arguments, status=0):
        environ = {"PATH": self.path, "SETSIGHT_TEST_ROOT": self.root, "STATE": self.state}
        command = [self.clone / "systemd/install.sh", *arguments]
        result = subprocess.run(command, env=environ, capture_output=True, text=True, umask=0o077)
        assert (result.returncode, self.get("refused")) == (status, None), result.stderr
        assert "command not found" not in result.stderr
        return result

    def files(self):
        """Everything in the root, by a name that leaves out the venv's random part."""
        venv = (self.root / "opt/setsight/current").resolve().name
        paths = (path for path in self.root.rglob("*") if path.is_symlink() or path.is_file())
        return {
            str(path.relative_to(self.root)).replace(f"{venv}/", "venv/"): path.is_symlink() or path.read_bytes()
            for path in paths
        }

    def version_on_path(self):
        return subprocess.check_output([self.launcher], text=True).strip()


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


@pytest.fixture
def used_pi(pi):
    pi.install()
    pi.config.write_text('model = "/var/lib/setsight/mine.onnx"\n')
    (pi.root / "var/lib/setsight/mine.onnx").write_text("taught")
    return pi


def users_files(pi):
    return pi.config.read_text(), (pi.root / "var/lib/setsight/mine.onnx").read_text()


def test_a_first_install_leaves_the_service_running(pi):
    assert "installed and running" in pi.install().stdout
    assert pi.get("running") == pi.version_on_path() == "1"
    assert pi.get("enabled") is not None
    assert {"python3-picamera2", "python3-rpi-lgpio", "python3-spidev"} <= set(pi.get("packages").split())
    assert {unit.name for unit in pi.unit.parent.iterdir()} == {unit.name for unit in ROOT.glob("systemd/setsight*")}


@pytest.mark.parametrize(
    ("arguments", "panel"),
    [
        ([], {"kind": "gpio"}),
        (["--build", "panel"], {"kind": "gpio"}),
        (["--build", "lights"], {"kind": "gpio", "lcd": {"enabled": False}}),
        (["--build=camera"], {"kind": "none"}),
    ],
)
def test_a_new_config_is_the_defaults_with_the_web_view_and_the_builds_panel(pi, arguments, panel):
    pi.install(*arguments)
    assert Settings.model_validate(tomllib.loads(pi.config.read_text())) == Settings(panel=panel, web=WEB)


@pytest.mark.parametrize("trouble", [None, "camera"])
def test_a_first_install_ends_with_the_link_and_its_qr_code(pi, trouble):
    pi.runs_the_real_link_command()
    if trouble:
        pi.breaks(trouble)
    link, *code, advice, warning = pi.install().stdout.split("\n\n")[-1].splitlines()
    token = json.loads((pi.root / "var/lib/setsight/web-token.json").read_text())["token"]
    assert link.startswith("https://") and link.endswith(f":8182/?token={token}")
    assert scanned(code) == link
    assert "sudo setsight link" in advice
    assert "not private" in warning
    assert f"The hotspot, and {link}" in pi.install().stdout
    assert token not in pi.install("--no-link").stdout


def test_an_existing_config_keeps_its_web_view_off_and_its_panel(used_pi):
    before = used_pi.files()
    used_pi.runs_the_real_link_command()
    result = used_pi.install("--build", "camera")
    assert used_pi.files() == before
    assert "--build has no effect" in result.stderr
    assert "the web view is off: set enabled = true" in result.stderr
    assert "Open this link" not in result.stdout


def test_a_service_that_waits_for_its_camera_says_so(pi):
    pi.set(status="no camera. Tried webcam 0")
    assert "It reports: no camera" in pi.install().stdout


@pytest.mark.parametrize(("installed", "afterwards"), [("0.3.9", "0.3.31"), ("0.3.19", "0.3.31"), ("0.3.20", "0.3.20")])
def test_a_picamera2_that_is_too_old_is_upgraded(pi, installed, afterwards):
    pi.set(packages="python3-picamera2\n", picamera2=installed)
    pi.install()
    assert pi.get("picamera2") == afterwards


def test_a_picamera2_that_stays_too_old_is_an_error(pi):
    pi.set(**{"picamera2-in-apt": "0.3.17"})
    assert "error: apt has no picamera2 from 0.3.20 on" in pi.install(status=1).stderr


def test_the_service_can_read_it_all_whatever_the_umask(pi):
    pi.install()
    for path in [*pi.root.glob("opt/**/*"), pi.config, pi.config.parent, pi.unit]:
        assert path.stat().st_mode & 0o006 == 0o004, path


@pytest.mark.parametrize(
    ("codename", "numpy", "constraints"),
    [
        ("bookworm", "1.24.2", "numpy==1.24.2\nopencv-python-headless<4.12"),
        ('"trixie"', "2.2.4+ds", "numpy==2.2.4"),
    ],
)
def test_pip_is_held_to_apts_numpy(pi, codename, numpy, constraints):
    pi.release(codename)
    pi.set(numpy=numpy)
    pi.install()
    assert pi.get("constraints") == constraints


def test_a_pip_copy_of_rpi_gpio_is_removed(pi):
    pi.breaks("old-luma")
    pi.install()
    assert list(pi.root.rglob("site-packages"))
    assert not list(pi.root.rglob("RPi"))


def test_a_second_run_changes_nothing_and_needs_no_apt(used_pi):
    before = used_pi.files()
    used_pi.breaks("apt")
    assert "warning" not in used_pi.install().stderr
    assert used_pi.files() == before
    assert used_pi.get("running") == "1"


def test_an_upgrade_keeps_the_users_files(used_pi):
    before = users_files(used_pi)
    used_pi.pull("2")
    used_pi.install()
    assert used_pi.get("running") == used_pi.version_on_path() == "2"
    assert "# version 2" in used_pi.unit.read_text()
    assert len(list(used_pi.root.glob("opt/setsight/venv.*"))) == 1
    assert users_files(used_pi) == before


@pytest.mark.parametrize(
    "step", ["venv", "pip", "interrupt", "import", "enable", "version-2", "fault-in-2", "root-side-of-2"]
)
def test_a_failed_upgrade_leaves_the_earlier_install_running(used_pi, step):
    before = used_pi.files()
    used_pi.pull("2")
    used_pi.breaks(step)
    assert "earlier install is still in place" in used_pi.install(status=1).stderr
    assert used_pi.get("running") == used_pi.version_on_path() == "1"
    assert used_pi.files() == before


def test_a_missing_camera_is_not_blamed_on_the_upgrade(used_pi):
    used_pi.pull("2")
    used_pi.breaks("camera")
    assert "does not stay up" in used_pi.install().stdout
    assert used_pi.version_on_path() == "2"


@pytest.mark.parametrize(("step", "cause"), [("apt", "apt could not install python3-"), ("pip", "pip could not")])
def test_a_failed_first_install_leaves_nothing_and_can_be_run_again(pi, step, cause):
    before = pi.files()
    pi.breaks(step)
    assert f"error: {cause}" in pi.install(status=1).stderr
    assert pi.files() == before
    (pi.state / "broken" / step).unlink()
    pi.install()
    assert pi.get("running") == "1"


def test_going_back_to_a_version_with_no_root_side_removes_its_units(used_pi):
    for unit in [*used_pi.root.glob("opt/setsight/current/setsight-*"), *used_pi.unit.parent.glob("setsight-*")]:
        unit.unlink()
    before = used_pi.files()
    used_pi.pull("2")
    used_pi.breaks("version-2")
    used_pi.install(status=1)
    assert (used_pi.get("running"), used_pi.files()) == ("1", before)


def test_only_root_can_read_where_updates_come_from(pi):
    def git(*arguments):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@localhost", *arguments]
        return subprocess.check_output(command, cwd=pi.clone, text=True).strip()

    git("init", "--initial-branch=mine")
    git("commit", "--allow-empty", "--message", "first")
    pi.install()
    assert not (origin := pi.root / "opt/setsight/current/origin").exists()
    git("remote", "add", "home", "file:///srv/set sight")
    git("update-ref", "refs/remotes/home/release/1", "HEAD")
    git("branch", "--set-upstream-to=home/release/1")
    pi.install()
    assert origin.read_text().splitlines() == ["file:///srv/set sight", "release/1", git("rev-parse", "HEAD")]
    assert origin.stat().st_mode & 0o077 == 0


def test_a_pi_with_no_wifi_is_installed_and_removed(pi):
    pi.breaks("wifi")
    assert "warning: the Pi cannot open a hotspot" in pi.install().stderr
    assert "setsight is removed" in pi.install("--uninstall").stdout


@pytest.mark.parametrize(
    ("codename", "facts", "cause"),
    [
        ("bookworm", {"architecture": "armhf"}, "32-bit"),
        ("bookworm", {"architecture": "amd64"}, "not a Raspberry Pi"),
        ("bookworm", {"uid": "1000"}, "needs root"),
        ("bullseye", {}, "this is bullseye"),
    ],
)
def test_an_unfit_system_is_refused_untouched(pi, codename, facts, cause):
    pi.release(codename)
    pi.set(**facts)
    before = set(pi.root.rglob("*"))
    (line,) = pi.install(status=1).stderr.splitlines()
    assert cause in line
    assert set(pi.root.rglob("*")) == before
    assert pi.get("packages") == ""


def test_two_installers_do_not_run_at_once(used_pi):
    other = os.open(used_pi.root / "opt/setsight", os.O_RDONLY)
    fcntl.flock(other, fcntl.LOCK_EX)
    assert "another install.sh" in used_pi.install(status=1).stderr
    os.close(other)


@pytest.mark.parametrize("arguments", [["--remove"], ["--uninstall", "now"], ["--build"], ["--build", "lcd"]])
def test_misuse_shows_the_usage(pi, arguments):
    assert "usage:" in pi.install(*arguments, status=2).stderr


def test_uninstall_keeps_only_the_users_files(used_pi):
    before = users_files(used_pi)
    used_pi.install("--uninstall")
    used_pi.install("--uninstall")
    assert [used_pi.get(fact) for fact in ("running", "enabled", "loaded")] == [None, None, None]
    ours = {name for name in used_pi.files() if "setsight" in name}
    assert ours == {"etc/setsight/config.toml", "var/lib/setsight/mine.onnx"}
    used_pi.install()
    assert used_pi.get("running") == "1"
    assert users_files(used_pi) == before
