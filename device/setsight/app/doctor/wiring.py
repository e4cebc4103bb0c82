"""Checks what the panel needs of the Pi, then lights it."""

import getpass
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from setsight.app.doctor import Finding
from setsight.config.settings import LcdSettings, PanelSettings
from setsight.errors import PanelError
from setsight.panel.drivers.pins import load_gpio
from setsight.panel.drivers.spi import device_name, forbidden, switched_off
from setsight.panel.wiring_pattern import show_test_pattern

DEVICES = Path("/dev")
_BOARD_NAME = Path("/proc/device-tree/model")


def check_wiring(settings: PanelSettings) -> Iterator[Finding]:
    if settings.kind != "gpio" and not (settings.kind == "auto" and is_a_pi()):
        yield Finding("skip", "panel", "not in use. To check a Raspberry Pi's pins, add --panel gpio")
        return
    findings = check_pins(settings)
    yield from findings
    if any(finding.outcome == "FAIL" for finding in findings):
        yield Finding("skip", "pattern", "mend the above first")
        return
    yield Finding("note", "pattern", "watch the panel now")
    try:
        yield Finding("ok", "pattern", f"sent. {show_test_pattern(settings)} If not, check that part's wires")
    except PanelError as error:
        yield Finding("FAIL", "pattern", str(error))


def check_pins(settings: PanelSettings) -> list[Finding]:
    """It takes no pin, so the panel may be open."""
    return [_check_groups(settings), _check_backend(), _check_spi(settings.lcd)]


def is_a_pi() -> bool:
    try:
        return b"Raspberry Pi" in _BOARD_NAME.read_bytes()
    except OSError:
        return False


def _check_groups(settings: PanelSettings) -> Finding:
    if sys.platform == "win32":
        return Finding("skip", "groups", "Windows has none")
    import grp

    if os.geteuid() == 0:
        return Finding("ok", "groups", "root needs none")
    needed = ["video", "gpio", *["spi"] * settings.lcd.enabled]
    held = {group.gr_name for group in grp.getgrall() if group.gr_gid in (os.getegid(), *os.getgroups())}
    if missing := [name for name in needed if name not in held]:
        remedy = f"run `sudo usermod -aG {','.join(missing)} {getpass.getuser()}`, and log in again"
        return Finding("FAIL", "groups", f"not in {', '.join(missing)}: {remedy}")
    return Finding("ok", "groups", ", ".join(needed))


def _check_backend() -> Finding:
    try:
        return Finding("ok", "GPIO", f"rpi-lgpio, as RPi.GPIO {load_gpio().VERSION}")
    except PanelError as error:
        return Finding("FAIL", "GPIO", str(error).removeprefix("GPIO: "))


def _check_spi(lcd: LcdSettings) -> Finding:
    if not lcd.enabled:
        return Finding("skip", "SPI", "no LCD")
    address = (lcd.spi_port, lcd.spi_device)
    device = DEVICES / device_name(*address)
    if not device.exists():
        return Finding("FAIL", "SPI", switched_off(*address))
    if not os.access(device, os.R_OK | os.W_OK):
        return Finding("FAIL", "SPI", forbidden(*address))
    return Finding("ok", "SPI", str(device))
