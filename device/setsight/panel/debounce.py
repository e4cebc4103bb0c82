"""Turns samples of the buttons' levels into presses."""

from setsight.table.state import Button

POLL_SECONDS = 0.02


class PressDetector:
    """A level counts once two samples in a row agree, which outlasts a contact's bounce."""

    def __init__(self, power_off_seconds: float) -> None:
        self._power_off_seconds = power_off_seconds or float("inf")
        self._previous: dict[Button, bool] = {}
        self._released: set[Button] = set()
        """Only these can begin a press, so a button that has been down from the start does nothing."""
        self._down_since: dict[Button, float] = {}

    def sample(self, down: dict[Button, bool], now: float) -> list[Button]:
        presses = []
        steady = {button: level for button, level in down.items() if self._previous.get(button) == level}
        self._previous = down
        for button, is_down in steady.items():
            if not is_down:
                self._released.add(button)
                if self._down_since.pop(button, None) is not None:
                    presses.append(button)
            elif button in self._released:
                self._released.remove(button)
                self._down_since[button] = now
            elif now - self._down_since.get(button, now) >= self._power_off_seconds:
                self._down_since.clear()  # Every button now down is spent.
                presses.append(Button.POWER_OFF)
        return presses
