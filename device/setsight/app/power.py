"""Shuts the Pi down after a long press."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from setsight.app.systemd import Supervisor
from setsight.errors import SetsightError, os_cause

# Set by setsight.service, which powers off if this file exists once the service has exited.
POWER_OFF_FILE = "SETSIGHT_POWER_OFF_FILE"
_SYSTEMCTL_SECONDS = 20


def power_off(supervisor: Supervisor) -> None:
    """Shut the machine down. Exit next: the service's request is acted on when its process has ended."""
    request = supervisor.environ.get(POWER_OFF_FILE)
    if not request:
        _ask_systemctl(supervisor.environ)
        return
    try:
        Path(request).touch()
    except OSError as error:
        raise _cannot_power_off(f"{request}: {os_cause(error)}") from error


def _ask_systemctl(environ: Mapping[str, str]) -> None:
    systemctl = shutil.which("systemctl", path=environ.get("PATH", ""))
    if systemctl is None:
        raise _cannot_power_off("systemctl is not on the PATH")
    try:
        done = subprocess.run(
            [systemctl, "--no-ask-password", "poweroff"],
            env=environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_SYSTEMCTL_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise _cannot_power_off("systemctl did not answer") from error
    except OSError as error:
        raise _cannot_power_off(f"{systemctl}: {os_cause(error)}") from error
    if done.returncode:
        complaints = done.stderr.strip().splitlines()
        raise _cannot_power_off(complaints[-1].rstrip(".") if complaints else "systemctl failed")


def _cannot_power_off(cause: str) -> SetsightError:
    return SetsightError(f"cannot power off ({cause}); run `sudo poweroff` before you pull the plug")
