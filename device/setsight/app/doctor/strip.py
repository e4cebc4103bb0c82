"""Checks the LED string: by lighting it, or by asking the appliance that holds it."""

import time
from collections.abc import Iterator

import numpy as np

from setsight.app.doctor import Finding
from setsight.config.settings import StripSettings
from setsight.errors import PanelError
from setsight.panel.drivers.pins import reason
from setsight.panel.drivers.strip import driver_for
from setsight.panel.strip.light import GREEN, RED
from setsight.panel.strip.lighting import Strip
from setsight.vision.wording import counted

SECONDS_A_COLOUR = 1.0


def check_strip(settings: StripSettings) -> Iterator[Finding]:
    if settings.kind == "none":
        return
    yield Finding("note", "string", "watch the LED string now")
    driver = driver_for(settings)
    try:
        for color in (GREEN, RED):
            driver.write(np.tile(color * np.uint8(settings.level), (settings.length, 1)))
            time.sleep(SECONDS_A_COLOUR)
    except (PanelError, OSError) as error:
        yield Finding("FAIL", "string", reason(error))
    else:
        yield Finding(
            "ok", "string", "sent. All of it should have been green and then red. If not, see docs/guide/lights.md"
        )
    finally:
        driver.switch_off()


def check_running_strip(strip: Strip, note: str | None) -> Iterator[Finding]:
    """`note` is what the players are told of it."""
    if strip.phase == "off":
        return
    if trouble := strip.trouble:
        yield Finding("FAIL", "string", trouble)
    elif (led_map := strip.map) is None:
        yield Finding("note", "string", "its LEDs have not been found yet. That needs a picture of a still table")
    else:
        found = f"{counted(len(led_map.places), 'LED')} found"
        yield Finding("note", "string", f"{found}. {note}") if note else Finding("ok", "string", found)
