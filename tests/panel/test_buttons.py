import threading

import pytest

from harness.pi.panel import FakePi
from setsight.config.settings import PanelSettings
from setsight.panel.gpio import open_gpio_panel
from setsight.panel.workers import PressDetector, WorkerClock
from setsight.table.state import Button

BUTTONS = ["hint", "next", "mode"]


def presses(levels, power_off_seconds=3):
    """A character for each poll: # is down."""
    detector = PressDetector(power_off_seconds)
    return [press for at, level in enumerate(levels) for press in detector.sample({"hint": level == "#"}, 0.02 * at)]


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ("..##..", ["hint"]),
        ("..##..##..", ["hint", "hint"]),
        ("..#.#.####.#.#...", ["hint"]),
        ("..#...#..", []),
        ("..####", []),
        ("####....", []),
        ("..." + "#" * 140 + "..", ["hint"]),
        ("..." + "#" * 500 + "..##..", [Button.POWER_OFF, "hint"]),
        ("#" * 50 + "." + "#" * 500 + "..", []),
    ],
)
def test_bounce_and_noise(levels, expected):
    assert presses(levels) == expected


def test_a_power_off_time_of_zero_means_never():
    assert presses(".." + "#" * 5000 + "..", 0) == ["hint"]


def test_a_pause_in_polling_does_not_make_a_short_press_long():
    detector = PressDetector(3)
    samples = [(False, 0), (False, 0.02), (True, 0.04), (True, 0.06), (False, 9), (False, 9.02)]
    assert [press for down, now in samples for press in detector.sample({"hint": down}, now)] == ["hint"]


def test_a_short_press_counts_on_release(fake_pi):
    fake_pi.open_panel()
    for button in BUTTONS:
        fake_pi.press(button, 0.05)
    fake_pi.hold("hint")
    fake_pi.advance(1)
    assert fake_pi.presses == BUTTONS
    fake_pi.let_go("hint")
    fake_pi.advance(0.1)
    assert fake_pi.presses == [*BUTTONS, "hint"]


@pytest.mark.parametrize("held", [["hint"], ["next"], ["mode"], BUTTONS])
def test_a_long_press_powers_off_once(held):
    with FakePi(PanelSettings(buttons={"power_off_seconds": 1})) as pi:
        pi.open_panel()
        for button in held:
            pi.advance(0.1)
            pi.hold(button)
        pi.advance(1.1)
        assert pi.presses == [Button.POWER_OFF]
        pi.advance(2)
        for button in held:
            pi.let_go(button)
        pi.advance(0.1)
        assert pi.presses == [Button.POWER_OFF]


def test_a_button_down_from_the_start_does_nothing_and_the_others_work(fake_pi):
    fake_pi.hold("mode")
    fake_pi.open_panel()
    fake_pi.advance(10)
    fake_pi.press("next")
    fake_pi.let_go("mode")
    fake_pi.press("mode")
    assert fake_pi.presses == ["next", "mode"]


def test_a_spell_of_unreadable_buttons_is_no_long_press(fake_pi):
    fake_pi.open_panel()
    fake_pi.advance(0.1)
    fake_pi.hold("hint")
    fake_pi.advance(0.1)
    fake_pi.fail("buttons")
    fake_pi.advance(5)
    fake_pi.mend()
    fake_pi.advance(5)
    fake_pi.press("next")
    assert fake_pi.presses == ["next"]
    assert fake_pi.warnings == ["buttons failed (bad GPIO read): trying again until it works"]


def test_a_press_may_close_the_panel(fake_pi):
    panel = open_gpio_panel(fake_pi.settings, lambda button: panel.close(), fake_pi.warnings.append)
    fake_pi.press("mode", 4)
    assert (fake_pi.dark, fake_pi.released, fake_pi.warnings) == (True, True, [])


def test_the_real_clock_returns_when_woken_or_overdue():
    clock, event = WorkerClock(), threading.Event()
    start = clock.now()
    clock.wait(event, start - 1)
    event.set()
    clock.wait(event, float("inf"))
    assert clock.now() >= start
