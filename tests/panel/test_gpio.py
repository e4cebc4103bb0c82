"""The running panel, judged by what arrives on the wires."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from harness.pi.lgpio import PULL_DOWN, PULL_UP
from harness.pi.panel import PI_4, PI_5, ZERO_2_W, FakePi
from setsight.config.settings import PanelSettings
from setsight.panel import gpio
from setsight.panel.lcd import draw_lcd
from setsight.panel.matrix import matrix_frames
from setsight.panel.workers import BEAT_SECONDS, RETRY_SECONDS
from setsight.table.state import TableState
from tests.panel.tables import AIM, EVERY_SCREEN, FAULT, FOUND, GOOD_CLAIM, LOOKING, NONE, UNSURE, WRONG_CLAIM

GREEN, RED, BOTH, OFF = (True, False), (False, True), (True, True), (False, False)


def show(pi, panel, state):
    panel.show(state)
    pi.settle()


def showing(pi, state):
    """The parts that show this state."""
    leds = {"set": GREEN, "no-set": RED, "unsure": RED, "game-over": BOTH}.get(state.answer, OFF)
    if state.announced:
        leds = GREEN if state.announced.valid else BOTH
    verdicts = {
        "leds": pi.leds == leds,
        "matrix": any(np.array_equal(pi.matrix, frame) for frame in matrix_frames(state)),
        "lcd": np.array_equal(pi.lcd, draw_lcd(state)),
    }
    return {part for part, shows in verdicts.items() if shows}


ALL = {"leds", "matrix", "lcd"}


@pytest.mark.slow
@pytest.mark.parametrize("revision", [PI_5, PI_4, ZERO_2_W])
def test_every_screen_reaches_the_wires(revision):
    with FakePi(revision=revision) as pi:
        panel = pi.open_panel()
        assert showing(pi, TableState()) == ALL
        for state in EVERY_SCREEN.values():
            earlier = len(pi.led_history)
            show(pi, panel, state)
            assert showing(pi, state) == ALL
            assert pi.leds == BOTH or BOTH not in pi.led_history[earlier:]
        assert pi.warnings == []


def test_the_matrix_plays_its_loop_and_the_red_led_blinks(fake_pi):
    show(fake_pi, fake_pi.open_panel(), UNSURE)
    for beat, frame in enumerate(matrix_frames(UNSURE) * 2):
        assert np.array_equal(fake_pi.matrix, frame)
        assert fake_pi.leds == (OFF if beat % 2 else RED)
        fake_pi.advance(BEAT_SECONDS)


def test_nothing_is_sent_until_something_visible_changes(fake_pi):
    panel = fake_pi.open_panel()
    show(fake_pi, panel, LOOKING)
    before = fake_pi.st7789.frames, fake_pi.max7219.writes
    show(fake_pi, panel, replace(LOOKING, disturbed=frozenset({0})))
    fake_pi.advance(3)
    assert (fake_pi.st7789.frames, fake_pi.max7219.writes) == before


def test_the_buzzer_plays_each_sounds_rhythm_once():
    with FakePi(PanelSettings(buzzer={"enabled": True})) as pi:
        panel, heard = pi.open_panel(), []
        pi.chip.listeners.append(lambda pin, level: pin == 12 and heard.append((pi.clock.now(), bool(level))))
        for state in (GOOD_CLAIM, LOOKING, GOOD_CLAIM, WRONG_CLAIM):
            show(pi, panel, state)
            pi.advance(2)
        times, levels = zip(*heard, strict=True)
        assert levels == (True, False) * 3 and np.diff(times)[::2] == pytest.approx([0.08, 0.2, 0.6])
        show(pi, panel, NONE)
        assert pi.chip.levels[12]
        panel.close()
        assert heard[-1][1] is False and pi.released


def test_drawing_is_off_the_callers_thread(fake_pi):
    panel = fake_pi.open_panel()
    writers = set()
    fake_pi.chip.listeners.append(lambda pin, level: writers.add(threading.current_thread()))
    show(fake_pi, panel, FOUND)
    assert writers
    assert threading.current_thread() not in writers


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_rotate_turns_the_picture_clockwise(rotate):
    with FakePi(PanelSettings(lcd={"rotate": rotate}, matrix={"rotate": rotate})) as pi:
        show(pi, pi.open_panel(), FOUND)
        size = (320, 240) if rotate == 180 else (240, 320)
        assert np.array_equal(np.rot90(pi.lcd, rotate // 90), draw_lcd(FOUND, size))
        assert np.array_equal(np.rot90(pi.matrix, rotate // 90), matrix_frames(FOUND)[0])


def test_every_pin_and_bus_setting_is_obeyed():
    bus = {"spi_port": 1, "spi_device": 1, "spi_mode": 3, "spi_mhz": 32}
    settings = PanelSettings(
        lcd={**bus, "dc": 4, "reset": 5, "backlight": 6, "backlight_active_low": True},
        matrix={"din": 7, "clk": 8, "cs": 9, "brightness": 15},
        leds={"green": 10, "red": 11},
        buttons={"hint": 2, "next": 3, "mode": 12},
    )
    with FakePi(settings) as pi:
        panel = pi.open_panel()
        show(pi, panel, FOUND)
        pi.press("hint")
        assert (showing(pi, FOUND), pi.presses, pi.max7219.intensity) == (ALL, ["hint"], 15)
        assert [(bus.mode, bus.max_speed_hz) for bus in pi.spi.handles] == [(3, 32_000_000)]
        assert set(pi.chip.modes) == set(range(2, 13))
        panel.close()
        assert pi.dark


@pytest.mark.parametrize("part", [*sorted(ALL), "buttons"])
def test_each_part_works_alone(part):
    settings = PanelSettings(**{other: {"enabled": False} for other in {*ALL, "buttons"} - {part}})
    with FakePi(settings) as pi:
        panel = pi.open_panel()
        panel.preview(np.zeros((90, 160, 3), np.uint8))
        show(pi, panel, FOUND)
        pi.press("mode")
        assert showing(pi, FOUND) | {"buttons" for _ in pi.presses} == {part}
        assert set(pi.chip.modes) == set(settings.pins.values())


def test_single_pins_can_be_left_out():
    settings = PanelSettings(lcd={"reset": False, "backlight": False}, leds={"green": False}, buttons={"hint": False})
    with FakePi(settings) as pi:
        panel = pi.open_panel()
        show(pi, panel, NONE)
        assert showing(pi, NONE) == ALL
        assert set(pi.chip.modes) == set(settings.pins.values())
        panel.close()
        assert pi.dark


@pytest.mark.slow
def test_previews_are_copied_limited_and_forgotten(fake_pi):
    area = (0.1, 0, 0.9, 1)
    panel = fake_pi.open_panel(area=area)
    show(fake_pi, panel, AIM)
    frame = np.empty((1296, 2304, 3), np.uint8)
    seen = []
    for shade in range(100, 110):
        frame[:] = (shade, 0, 0)
        panel.preview(frame)
        frame[:] = 0
        fake_pi.advance(0.1)
        seen.append(int(fake_pi.lcd[100, 50, 2]))
    assert seen == [100, 100, 100, 103, 103, 103, 106, 106, 106, 109]
    show(fake_pi, panel, FOUND)
    show(fake_pi, panel, AIM)
    assert np.array_equal(fake_pi.lcd, draw_lcd(AIM, area=area))


@pytest.mark.parametrize("shape", [(0, 0, 3), (1, 1, 3), (1, 5000, 3), (5000, 1, 3), (480, 640)])
def test_an_odd_preview_does_no_harm(fake_pi, shape):
    panel = fake_pi.open_panel()
    panel.show(AIM)
    panel.preview(np.zeros(shape, np.uint8))
    fake_pi.settle()
    assert fake_pi.lcd.any()
    assert fake_pi.warnings == []


def test_a_slow_lcd_leaves_nothing_stale_on_in_a_fault(fake_pi):
    panel = fake_pi.open_panel()
    show(fake_pi, panel, FOUND)
    fake_pi.stall_lcd()
    show(fake_pi, panel, NONE)
    assert showing(fake_pi, NONE) == {"leds", "matrix"}
    show(fake_pi, panel, FAULT)
    assert showing(fake_pi, FAULT) == {"leds", "matrix"}
    assert not fake_pi.st7789.backlight
    lit = []
    fake_pi.chip.listeners.append(lambda pin, level: pin == 18 and level and lit.append(fake_pi.lcd))
    fake_pi.mend()
    fake_pi.settle()
    assert np.array_equal(lit, [np.asarray(draw_lcd(FAULT))])


def test_the_backlight_returns_after_a_fault_too_brief_to_draw(fake_pi):
    panel = fake_pi.open_panel()
    fake_pi.stall_lcd()
    for state in (FOUND, FAULT, FOUND):
        show(fake_pi, panel, state)
    fake_pi.mend()
    fake_pi.settle()
    assert showing(fake_pi, FOUND) == ALL


@pytest.mark.parametrize("part", sorted(ALL))
def test_a_part_that_raises_is_warned_of_once_and_recovers(fake_pi, part):
    panel = fake_pi.open_panel()
    show(fake_pi, panel, FOUND)
    hooks = len(fake_pi.exit_hooks)
    fake_pi.fail(part)
    for state in (UNSURE, FOUND, NONE):
        show(fake_pi, panel, state)
        fake_pi.advance(2 * RETRY_SECONDS)
    fake_pi.press("next")
    assert showing(fake_pi, NONE) == ALL - {part}
    assert fake_pi.presses == ["next"]
    assert len(fake_pi.exit_hooks) == hooks, "each retry leaks a device"
    if part != "leds":
        {"lcd": fake_pi.st7789, "matrix": fake_pi.max7219}[part].power_cycle()
    fake_pi.mend()
    fake_pi.advance(RETRY_SECONDS)
    assert showing(fake_pi, NONE) == ALL
    assert len(fake_pi.spi.handles) == 1
    assert [warning.lower().split()[:2] for warning in fake_pi.warnings] == [[part, "failed"]]


def test_a_failed_lcd_goes_dark_and_new_trouble_gets_a_new_warning():
    with FakePi(PanelSettings(buttons={"enabled": False}, matrix={"enabled": False})) as pi:
        panel = pi.open_panel()
        for state, quiet_seconds, warnings in ((FOUND, 5, 1), (NONE, 100, 1), (FOUND, 0, 2)):
            pi.fail("lcd")
            show(pi, panel, state)
            assert (pi.st7789.backlight, len(pi.warnings)) == (False, warnings)
            pi.mend()
            pi.advance(quiet_seconds)
        assert "Input/output error" in pi.warnings[0]


def test_close_switches_everything_off_and_gives_the_pins_back(fake_pi):
    for _ in range(2):
        panel = fake_pi.open_panel()
        show(fake_pi, panel, FOUND)
        assert showing(fake_pi, FOUND) == ALL
        panel.close()
        panel.close()
        panel.show(FAULT)
        show(fake_pi, panel, NONE)
        assert fake_pi.dark
        assert fake_pi.released
    backlight, chip_select, clock = 18, 16, 21
    assert [fake_pi.chip.pulls[pin] for pin in (backlight, chip_select, clock)] == [PULL_DOWN, PULL_UP, PULL_DOWN]


def test_close_copes_with_a_broken_lcd(fake_pi):
    panel = fake_pi.open_panel()
    show(fake_pi, panel, FOUND)
    fake_pi.fail("lcd")
    panel.close()
    assert fake_pi.dark
    assert fake_pi.released


def test_close_leaves_all_dark_when_it_gives_up_on_a_stuck_lcd(fake_pi, monkeypatch):
    panel = fake_pi.open_panel()
    show(fake_pi, panel, FOUND)
    fake_pi.stall_lcd()
    show(fake_pi, panel, NONE)
    monkeypatch.setattr(gpio.Worker, "join", lambda worker, seconds: fake_pi.settle())
    panel.close()
    assert fake_pi.dark
    fake_pi.mend()
    fake_pi.settle()
    assert fake_pi.dark
    assert fake_pi.released
    assert fake_pi.warnings == []
