"""What the two LEDs say. Which one is lit, and whether it blinks, tell the answers apart without their hue."""

from enum import StrEnum
from typing import NamedTuple

from setsight.table.state import Answer, TableState


class Signal(StrEnum):
    OFF = "off"
    ON = "on"
    BLINKING = "blinking"


class LedSignals(NamedTuple):
    green: Signal = Signal.OFF
    red: Signal = Signal.OFF


_SIGNALS = {
    Answer.SET: LedSignals(green=Signal.ON),
    Answer.CALLED: LedSignals(Signal.ON, Signal.BLINKING),
    Answer.NO_SET: LedSignals(red=Signal.ON),
    Answer.UNSURE: LedSignals(red=Signal.BLINKING),
    Answer.GAME_OVER: LedSignals(Signal.ON, Signal.ON),
}


def led_signals(state: TableState) -> LedSignals:
    if ruling := state.announced:
        return LedSignals(Signal.BLINKING, Signal.OFF if ruling.valid else Signal.BLINKING)
    return _SIGNALS.get(state.answer, LedSignals())


def led_frames(state: TableState) -> tuple[tuple[bool, bool], ...]:
    """Whether green and red are lit: a loop of frames, one to a beat."""
    green, red = led_signals(state)
    first = (green != Signal.OFF, red != Signal.OFF)
    return (first, (green == Signal.ON, red == Signal.ON)) if Signal.BLINKING in (green, red) else (first,)
