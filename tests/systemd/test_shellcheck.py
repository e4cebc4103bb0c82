import os
import re
import subprocess
from pathlib import Path

import pytest

from harness.programs import program
from tests.helpers import ROOT


def shell_scripts():
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [name for name in subfolders if name == ".ci" or not re.match(r"\.|build$|dist$", name)]
        for path in (Path(folder, name) for name in names):
            if path.suffix == ".sh" or (not path.suffix and re.match(rb"#!.*sh\b", path.read_bytes()[:80])):
                yield path


def shellcheck(*paths):
    return subprocess.run([program("shellcheck"), *paths], capture_output=True, text=True)


@pytest.mark.slow
def test_every_shell_script_passes():
    scripts = set(shell_scripts())
    assert {ROOT / "systemd/install.sh", ROOT / ".ci/run"} <= scripts
    result = shellcheck(*scripts)
    assert result.returncode == 0, result.stdout


@pytest.mark.slow
def test_the_check_can_fail(tmp_path):
    (tmp_path / "install.sh").write_text((ROOT / "systemd/install.sh").read_text().replace('-rf "$venv"', "-rf $venv"))
    result = shellcheck(tmp_path / "install.sh")
    assert result.returncode != 0
    assert "SC2086" in result.stdout
