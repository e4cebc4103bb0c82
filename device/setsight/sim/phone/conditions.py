"""How quick and how reliable the simulated phone is."""

from dataclasses import dataclass
from typing import Literal

from setsight.sim.skin import FIND_A_SET, Skin

MAX_REPEATS, REPEAT_AFTER = 10, 0.1
"""How often Android's video repeats a still screen, and after how many seconds."""


@dataclass(frozen=True)
class Rules:
    """How a made-up app differs from "Find a set!"."""

    selection: Literal["skin", "lift", "shadow", "hairline", "tint"] = "skin"
    hover: bool = False
    """Whether the card that was touched last is marked, as on a web page."""
    confirm_button: bool = False
    continue_button: bool = False
    """Whether a dialog follows each triple."""
    deal_button: bool = False
    shows_triple_for: float = 0.0
    """Seconds, in which taps are lost."""
    refuses: int = 0
    """It never takes the first so many triples, sets or not."""
    cards_stay: bool = False
    """A puzzle: every set on one board is to be found."""
    ends_after: int | None = None
    """This many sets."""
    end_dialog: bool = True
    scrolls: bool = False
    """Whether twelve cards run off the screen."""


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
    rules: Rules | None = None
    """With these, the phone runs a made-up app."""
    foldable: bool = False
    """Whether it has a second, dark panel, which `screencap` takes unless it is told otherwise."""
    focus_form: str = "d4bda8f u0 {}"
    """How `dumpsys` writes the window that has the focus."""

    @property
    def latency_range(self) -> tuple[float, float]:
        return self.jitter or (self.latency, self.latency)


DEFAULTS = Conditions()
