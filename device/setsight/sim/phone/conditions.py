"""How quick and how reliable the simulated phone is, and which version of scrcpy it acts."""

import re
from dataclasses import dataclass
from typing import Literal

from setsight.sim.skin import FIND_A_SET, Skin

MARK = "setsight stand-in for scrcpy-server "


@dataclass(frozen=True)
class Conditions:
    """All times are in seconds."""

    fps: float = 60
    latency: float = 0.050
    """From the screen to the host, encoding included."""
    jitter: tuple[float, float] | None = None
    """The range from which each frame's latency is drawn instead."""
    min_tap_gap: float = 0.020
    """A tap is lost if it comes sooner than this after the last one that counted."""
    lost_tap_share: float = 0.0
    animation: float = 0.0
    """How long cards take to fade out, close up and be dealt."""
    screencap: float = 0.300
    screencap_header: Literal[12, 16] = 16
    input_tap: float = 0.250
    screen_size: tuple[int, int] = (1080, 2400)
    skin: Skin = FIND_A_SET
    after_wrong_triple: Literal["stay", "replace", "clear"] = "stay"
    """The three stay framed until one is tapped again, give way to the next card tapped, or clear at once."""

    @property
    def latency_range(self) -> tuple[float, float]:
        return self.jitter or (self.latency, self.latency)


DEFAULTS = Conditions()


def stand_in(version: str) -> bytes:
    """The file that takes the place of scrcpy-server. It holds only the version."""
    return f"{MARK}{version}\n".encode()


def version_of(content: bytes) -> str | None:
    match = re.fullmatch(rf"{MARK}(\d+\.\d\S*)\n", content.decode(errors="replace"))
    return match[1] if match else None
