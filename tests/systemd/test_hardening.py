"""Traces the real program, and compares what it asks of the kernel with what the unit allows."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import cv2
import pytest

from harness.programs import program
from harness.web.served import NETWORK
from tests.systemd.test_unit import settings
from tests.table.test_refereed_tables import A_SET, taking

pytestmark = pytest.mark.slow
STATE = {"games.db", "page-settings.json", "web-certificate.pem", "web-token.json"}
CHANGES = (
    r"^\d+ +(?:open\w*\(.*O_(?:WRONLY|RDWR)|(?:mkdir|rename|unlink|rmdir|link|symlink|mknod|f?chmod)(?:at2?)?\().*"
)


@cache
def system_calls(group):
    listed = subprocess.check_output([program("systemd-analyze"), "syscall-filter", group], text=True)
    names = re.findall(r"^ +([@\w-]+)$", listed, re.MULTILINE)
    return {call for name in names for call in (system_calls(name) if name.startswith("@") else [name])}


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    """The trace of `traced_service`, and the folders that stand for the unit's writable ones."""
    top = tmp_path_factory.mktemp("service")
    state, runtime, temporary = folders = [top / name for name in ("state", "run", "tmp")]
    for folder in folders:
        folder.mkdir()
    for number, picture in enumerate(taking(A_SET).pictures):
        cv2.imwrite(str(top / f"{number:03}.jpg"), picture)
    (top / "config.toml").write_text(f"[web]\nenabled = true\nport = 0\nhost = '{NETWORK}'")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    environment |= {"STATE_DIRECTORY": str(state), "HOME": str(top / "home"), "TMPDIR": str(temporary)}
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    command = [
        program("strace"),
        "-f",
        "-o",
        top / "trace",
        sys.executable,
        "-B",
        "-m",
        "tests.systemd.traced_service",
        top,
    ]
    subprocess.run(command, env=environment, cwd=runtime, check=True, stdout=subprocess.DEVNULL)
    return (top / "trace").read_text(), folders


def test_it_makes_only_the_system_calls_and_sockets_that_the_unit_allows(traced):
    trace, unit = traced[0], settings()
    used = set(re.findall(r"^\d+ +(\w+)\(", trace, re.MULTILINE))
    assert {"listen", "fsync"} <= used
    assert used - {call for group in unit["SystemCallFilter"] for call in system_calls(group)} == set()
    assert set(re.findall(r" socket(?:pair)?\((\w+)", trace)) <= set(unit["RestrictAddressFamilies"])


def test_it_writes_only_where_the_unit_allows(traced):
    trace, folders = traced
    assert settings()["StateDirectory"] == ["setsight"]
    assert {path.name for path in folders[0].iterdir()} >= STATE
    written = {path for line in re.findall(CHANGES, trace, re.MULTILINE) for path in re.findall(r'"(/[^"]*)"', line)}
    assert str(folders[0] / "games.db") in written
    assert [path for path in written if not any(map(Path(path).is_relative_to, [*folders, "/dev"]))] == []
