"""Downloads the newest version from where the installed one came from, and runs its installer."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from setsight.errors import SetsightError
from setsight.files import load_versioned, write_atomically
from setsight.machine.programs import run

PREFIX = Path("/opt/setsight")
_UNIT = "setsight-update.service"
_DOWNLOAD_SECONDS = 1800
_CANNOT = "setsight was not installed from a git clone that follows a branch, so it has nowhere to update from"


def start_update() -> None:
    """The update runs in a unit of its own, since the installer restarts this one."""
    if not _origin():
        raise SetsightError(_CANNOT)
    run("systemctl", "start", _UNIT)


def is_updating() -> bool:
    return run("systemctl", "show", "--value", "--property=ActiveState", _UNIT).strip() == "active"


class UpdateStatus(TypedDict):
    version: str | None
    running: bool
    last: dict[str, Any] | None
    """As `_record` wrote it."""


def update_status() -> UpdateStatus:
    # systemd is asked first. Otherwise an update that ends in between would look cut short.
    running, origin, last = is_updating(), _origin(), None
    with suppress(SetsightError):  # The next update replaces a record that cannot be read.
        last = load_versioned(PREFIX / "last-update.json", "update", 1, dict, "update again")
    return {"version": origin[2][:7] if origin else None, "running": running, "last": last}


def update() -> None:
    """What setsight-update.service runs."""
    _record("cut-short")
    download = PREFIX / "download"
    shutil.rmtree(download, ignore_errors=True)
    download.mkdir(0o700)  # The clone holds the URL, which can hold a password.
    try:
        _record(*_download_and_install(download))
    finally:
        shutil.rmtree(download, ignore_errors=True)


def _download_and_install(folder: Path) -> tuple[str, str]:
    if not (origin := _origin()):
        return "no-download", _CANNOT
    url, branch, commit = origin
    try:
        run(
            "git",
            "clone",
            "--quiet",
            "--depth=1",
            f"--branch={branch}",
            "--",
            url,
            str(folder),
            seconds=_DOWNLOAD_SECONDS,
        )
        if run("git", "-C", str(folder), "rev-parse", "HEAD").strip() == commit:
            return "newest", ""
    except SetsightError as error:
        return "no-download", str(error).removeprefix("fatal: ")
    cause = "its installer failed"
    # --no-link keeps the token and the hotspot's password out of the journal. Every later installer must take it.
    command = ["bash", str(folder / "systemd/install.sh"), "--no-link"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, errors="replace") as installer:
        for line in installer.stderr or ():
            sys.stderr.write(line)
            if line.startswith("error: "):
                cause = line.removeprefix("error: ").strip()
    return ("failed", cause) if installer.returncode else ("updated", "")


def _origin() -> list[str] | None:
    """The URL, the branch and the commit, as install.sh found them."""
    path = PREFIX / "current/origin"
    return path.read_text().splitlines() if path.exists() else None


def _record(outcome: str, cause: str = "") -> None:
    record = {"format": 1, "outcome": outcome, "cause": cause, "time": time.time()}
    write_atomically(PREFIX / "last-update.json", json.dumps(record).encode())
