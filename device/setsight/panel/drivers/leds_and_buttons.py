"""The parts that need only a pin each."""

from contextlib import suppress

from setsight.config.settings import ButtonSettings, BuzzerSettings, LedSettings
from setsight.panel.drivers.pins import Pins
from setsight.table.state import Button


class Leds:
    name = "LEDs"

    def __init__(self, pins: Pins, settings: LedSettings) -> None:
        self._gpio = pins.gpio
        self._pins = (settings.green, settings.red)
        for pin in self._pins:
            if pin is not None:
                pins.claim_output(self.name, pin)

    def write(self, green_and_red: tuple[bool, bool]) -> None:
        # Off before on, so that two answers never show at once.
        for lit, pin in sorted(zip(green_and_red, self._pins, strict=True), key=lambda pair: pair[0]):
            if pin is not None:
                self._gpio.output(pin, lit)

    def switch_off(self) -> None:
        for pin in self._pins:
            if pin is not None:
                with suppress(Exception):
                    self._gpio.output(pin, False)


class Buzzer:
    name = "buzzer"

    def __init__(self, pins: Pins, settings: BuzzerSettings) -> None:
        self._gpio, self._pin = pins.gpio, settings.pin
        pins.claim_output(self.name, self._pin)

    def write(self, sounding: bool) -> None:
        self._gpio.output(self._pin, sounding)

    def switch_off(self) -> None:
        with suppress(Exception):
            self.write(False)


class Buttons:
    name = "buttons"

    def __init__(self, pins: Pins, settings: ButtonSettings) -> None:
        self._gpio = pins.gpio
        wired = {Button.HINT: settings.hint, Button.NEXT: settings.next, Button.MODE: settings.mode}
        self._pins = {button: pin for button, pin in wired.items() if pin is not None}
        for pin in self._pins.values():
            pins.claim_button(self.name, pin)

    def down(self) -> dict[Button, bool]:
        return {button: not self._gpio.input(pin) for button, pin in self._pins.items()}
