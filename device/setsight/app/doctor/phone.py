"""Checks the phone, from the libraries to a screenshot. Never taps."""

import time
from collections.abc import Iterator
from contextlib import closing

from setsight.app.doctor import Finding
from setsight.errors import PhoneError
from setsight.phone.adb.connect import connect, require_extra
from setsight.phone.adb.device import AdbDevice
from setsight.phone.adb.faults import NoPhoneError
from setsight.phone.adb.foreground import focus_lines
from setsight.phone.adb.host import choose_phone, default_port, reach_server
from setsight.phone.link import Link


def check_phone(serial: str | None, required: bool) -> Iterator[Finding]:
    """A phone that was not asked for may only be charging: it fails nothing, and no adb server is started for it."""
    subject = "extra"
    try:
        require_extra()
        if required:
            yield Finding("ok", subject, "adbutils and PyAV are installed")
        subject = "adb"
        port = reach_server(None if required else default_port())
        if required:
            yield Finding("ok", subject, f"its server answers on port {port}")
        subject = "phone"
        serial = choose_phone(port, serial)
        yield Finding("ok", subject, f"{serial} is connected and authorized")
        subject = "link"
        notices: list[str] = []
        with closing(connect(serial, port=port, notice=notices.append)) as link:
            yield Finding("note" if notices else "ok", subject, ": ".join([link.description, *notices]))
            subject = "screen"
            yield from _check_screen(link, AdbDevice(port, serial))
    except PhoneError as error:
        if required:
            yield Finding("FAIL", subject, str(error))
        elif isinstance(error, NoPhoneError):
            yield Finding("skip", "phone", "none in reach. To check one, add --source phone")
        else:
            yield Finding("note", subject, str(error))


def _check_screen(link: Link, device: AdbDevice) -> Iterator[Finding]:
    screen = link.screenshot()
    height, width = screen.pixels.shape[:2]
    text = f"{width}x{height}; a screenshot takes {1000 * (time.monotonic() - screen.time):.0f} ms"
    if screen.pixels.any():
        yield Finding("ok", "screen", text)
    else:
        yield Finding("note", "screen", f"{text}, and is all black: the app in front may forbid screenshots")
    if package := link.app_in_front(screen.time):
        yield Finding("ok", "app", f"{package} is in front")
    else:
        said = "; ".join(focus_lines(device)) or "nothing of the focus"
        advice = "unlock the phone, close any dialog, and open the game. If it is open, report this line"
        yield Finding("note", "app", f"none is in front: {advice}. Android says {said}")
