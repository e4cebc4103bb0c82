"""Each way that opening can fail names the part and the remedy, and leaves everything off."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from harness.pi.panel import FakePi
from setsight.config.settings import PanelSettings
from setsight.errors import PanelError
from setsight.panel.drivers.pins import load_gpio
from setsight.panel.wiring_pattern import show_test_pattern


def refused(pi, words):
    with pytest.raises(PanelError, match=words) as caught:
        pi.open_panel()
    assert "\n" not in str(caught.value)
    assert pi.dark
    assert pi.released


@pytest.mark.parametrize(("key", "pin"), PanelSettings().pins.items())
def test_a_busy_pin(fake_pi, key, pin):
    fake_pi.chip.busy.add(pin)
    refused(fake_pi, rf"(?i)^{key.split('.')[1]}: cannot use pin {pin} \(GPIO busy\).*systemctl stop.*{key}")


def test_spi_off(fake_pi):
    fake_pi.spi.devices.clear()
    refused(fake_pi, "^LCD: SPI is off.*/dev/spidev0.0.*dtparam=spi=on")


@pytest.mark.parametrize("device", [0, 1])
def test_the_second_spi_port_off(device):
    lcd = {"spi_port": 1, "spi_device": device, "backlight": 4}
    with FakePi(PanelSettings(lcd=lcd, matrix={"enabled": False})) as pi:
        pi.spi.devices.clear()
        refused(pi, f"/dev/spidev1.{device}.*dtoverlay=spi1-2cs")


@pytest.mark.parametrize(("device", "words"), [("spi", "^LCD: .*usermod -aG spi"), ("chip", "^GPIO: .*-aG gpio")])
def test_no_permission(fake_pi, device, words):
    getattr(fake_pi, device).permitted = False
    refused(fake_pi, words)


@pytest.mark.parametrize("part", ["lcd", "matrix"])
def test_a_part_that_raises_from_the_start(fake_pi, part):
    fake_pi.fail(part)
    refused(fake_pi, f"(?i)^{part}: .*panel.{part}.enabled = false")


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("RPi.GPIO", "^GPIO: .*apt install python3-rpi-lgpio.*--panel terminal"),
        ("lgpio", "^GPIO: cannot import lgpio"),
        ("spidev", "^LCD: .*apt install python3-spidev"),
        ("luma.lcd.device", r'^LCD: .*pip install "\.\[pi\]"'),
        ("luma.led_matrix.device", r'^matrix: .*pip install "\.\[pi\]"'),
    ],
)
def test_a_missing_library(fake_pi, module, words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, module, None)
        refused(fake_pi, words)


@pytest.mark.skipif(Path("/proc/device-tree/system/linux,revision").exists(), reason="this is a Pi")
def test_not_a_pi(fake_pi):
    del os.environ["RPI_LGPIO_REVISION"]
    refused(fake_pi, "not a Raspberry Pi.*--panel terminal")


@pytest.mark.parametrize("source", ["VERSION = '0.7.1'", "raise RuntimeError('can only be run on a Raspberry Pi!')"])
def test_the_original_gpio_library(fake_pi, tmp_path, monkeypatch, source):
    (tmp_path / "RPi").mkdir()
    (tmp_path / "RPi/__init__.py").touch()
    (tmp_path / "RPi/GPIO.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    refused(fake_pi, "pip uninstall RPi.GPIO")


@pytest.mark.parametrize("mode", [0o755, 0o555])
@pytest.mark.parametrize("lg_wd", [None, "elsewhere"])
def test_loading_leaves_no_trace_even_from_a_read_only_folder(fake_pi, tmp_path, monkeypatch, mode, lg_wd):
    home, scratch = tmp_path / "home", tmp_path / "tmp"
    home.mkdir(mode)
    scratch.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.delenv("LG_WD", raising=False)
    if lg_wd:
        monkeypatch.setenv("LG_WD", lg_wd)
    assert load_gpio().VERSION == "0.7.2"
    assert (Path.cwd(), os.environ.get("LG_WD")) == (home, lg_wd)
    assert [*home.iterdir(), *scratch.iterdir()] == []


def test_no_folder_for_the_fifo(fake_pi, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    refused(fake_pi, "TMPDIR")


def test_the_pattern_lights_every_part_and_ends_dark(fake_pi):
    seen = []
    words = show_test_pattern(fake_pi.settings, lambda _: seen.append((fake_pi.leds, fake_pi.matrix, fake_pi.lcd)))
    (first_leds, full, lcd), (second_leds, letter, _) = seen
    assert (first_leds, second_leds) == ((True, False), (False, True))
    assert full.all()
    assert len({np.rot90(side, turns).tobytes() for side in (letter, letter.T) for turns in range(4)}) == 8
    assert [np.flatnonzero(lcd[220, x]).tolist() for x in (50, 160, 270)] == [[0], [1], [2]]
    assert all(word in words for word in ("the green LED, then the red LED", "upright F", "red, green and blue"))
    assert "button" not in words
    assert fake_pi.dark
    assert fake_pi.released


def test_the_pattern_speaks_of_fitted_parts_and_stuck_buttons():
    with FakePi(PanelSettings(lcd={"enabled": False}, matrix={"enabled": False}, leds={"green": False})) as pi:
        pi.hold("next")
        words = show_test_pattern(pi.settings, lambda _: None)
    assert words.startswith("You should have seen the red LED. The next button was down throughout")


def test_an_interrupted_or_failing_pattern_ends_dark(fake_pi):
    def interrupt(seconds):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        show_test_pattern(fake_pi.settings, interrupt)
    assert fake_pi.dark
    with pytest.raises(PanelError, match=r"^buttons: bad GPIO read"):
        show_test_pattern(fake_pi.settings, lambda _: fake_pi.fail("buttons"))
    assert fake_pi.dark
    assert fake_pi.released
