"""Writes wiring.md and wiring.svg from the default pin map.

Usage: python -m hardware.wiring
"""

from pathlib import Path

from hardware.circuit import FIVE_VOLTS, GATES, GND, TIED_LEGS, Wire, wires
from hardware.diagram import draw
from setsight.config.settings import PanelSettings

PAGE = """\
<!-- Written by `python -m hardware.wiring` from the pin map in device/setsight/config/settings.py. -->
# Wiring

![The header, and each part with the pins that its wires go to](wiring.svg)

## From the Pi

*Pin* is the place on the header. The config takes BCM numbers.

| Pin | Signal | Goes to | Setting |
|---|---|---|---|
{from_the_pi}

## On the breadboard

| From | To |
|---|---|
{on_the_breadboard}
"""


def _rows(rows: list[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _destination(wire: Wire) -> str:
    if wire.part == "LED":
        return f"330 Ω, then the {wire.terminal} LED's long leg"
    return f"{wire.part} {wire.terminal}"


def page(jumpers: list[Wire]) -> str:
    def legs(rail: str) -> str:
        return ", ".join(str(leg) for leg, tied in TIED_LEGS.items() if tied == rail)

    return PAGE.format(
        from_the_pi=_rows(
            [(str(wire.pin), wire.signal, _destination(wire), wire.setting and f"`{wire.setting}`") for wire in jumpers]
        ),
        on_the_breadboard=_rows(
            [
                (FIVE_VOLTS, f"Buffer legs {legs(FIVE_VOLTS)}; matrix VCC"),
                (GND, f"Buffer legs {legs(GND)}; matrix GND; each LED's short leg; each button's other leg"),
                *((f"Buffer leg {output}", f"Matrix {name}") for name, (_, output) in GATES.items()),
                ("Buffer leg 14", "100 nF, then buffer leg 7"),
            ]
        ),
    )


def files(panel: PanelSettings) -> dict[str, str]:
    jumpers = wires(panel)
    return {"wiring.md": page(jumpers), "wiring.svg": draw(jumpers)}


if __name__ == "__main__":
    for name, content in files(PanelSettings()).items():
        Path(__file__).with_name(name).write_text(content, encoding="utf-8")
