"""Today's date, where it can be trusted. A Pi with no network goes on from the time at which it was switched off."""

import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

ROOT = Path("/")
_SAME_TIME = 60


def trusted_now() -> datetime | None:
    """None on a board computer whose clock has been set neither from the network nor from a hardware clock."""
    is_set = not (ROOT / "proc/device-tree").exists() or (ROOT / "run/systemd/timesync/synchronized").exists()
    return datetime.now().astimezone() if is_set or _agrees_with_a_hardware_clock() else None


def _agrees_with_a_hardware_clock() -> bool:
    """A Pi 5 has one even with no battery, and it then starts from 1970."""
    for path in ROOT.glob("sys/class/rtc/*/since_epoch"):
        with suppress(OSError, ValueError):
            if abs(int(path.read_text()) - time.time()) < _SAME_TIME:
                return True
    return False
