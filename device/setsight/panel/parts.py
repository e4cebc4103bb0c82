"""Opens the parts of the panel that the settings enable, and switches them off again."""

from contextlib import ExitStack
from typing import Any, Protocol, TypeVar

from setsight.config.settings import PanelSettings
from setsight.panel.drivers.lcd import Lcd
from setsight.panel.drivers.leds_and_buttons import Buttons, Buzzer, Leds
from setsight.panel.drivers.matrix import Matrix
from setsight.panel.drivers.pins import Pins

Frame_contra = TypeVar("Frame_contra", contravariant=True)


class Output(Protocol[Frame_contra]):
    name: str

    def write(self, frame: Frame_contra, /) -> None:
        """After `switch_off`, this sets the part up afresh."""

    def switch_off(self) -> None:
        """As far as it can: this never raises."""


_Output = TypeVar("_Output", bound=Output[Any])


class Parts:
    """Every part that the settings enable; the others are None. If one fails to open, all are left off."""

    def __init__(self, settings: PanelSettings) -> None:
        self.pins = pins = Pins(settings.pins)
        self._outputs: list[Output[Any]] = []
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self.leds = self._added(Leds(pins, settings.leds)) if settings.leds.enabled else None
            self.buttons = Buttons(pins, settings.buttons) if settings.buttons.enabled else None
            self.buzzer = self._added(Buzzer(pins, settings.buzzer)) if settings.buzzer.enabled else None
            self.matrix = self._added(Matrix(pins, settings.matrix)) if settings.matrix.enabled else None
            self.lcd = self._added(Lcd(pins, settings.lcd)) if settings.lcd.enabled else None
            on_failure.pop_all()

    def close(self) -> None:
        # The pins are released last, since luma needs the pins to switch its devices off.
        for output in self._outputs:
            output.switch_off()
        self.pins.release()

    def _added(self, output: _Output) -> _Output:
        self._outputs.append(output)
        return output
