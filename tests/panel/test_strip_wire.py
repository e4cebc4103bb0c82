"""The bytes that reach an APA102 string and a WLED controller, and the settings that they follow."""

import socket
import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest
from pydantic import ValidationError

from harness.pi.panel import FakePi
from harness.pi.spidev import Spi
from harness.web.served import eventually
from setsight.config.settings import STRIP_SPI, PanelSettings, StripSettings
from setsight.panel.drivers.strip import Apa102, Wled
from setsight.panel.strip.sender import Sender
from tests.fakes.strings import Apa102Chain, WledController


def colors_of(length):
    return np.random.default_rng(length).integers(1, 256, (length, 3), np.uint8)


@pytest.fixture
def spi(monkeypatch):
    bus = Spi()
    monkeypatch.setitem(sys.modules, "spidev", bus.import_module())
    return bus


@pytest.fixture
def wled():
    with closing(WledController(480)) as controller:
        yield controller


def test_an_apa102_gets_a_start_frame_and_then_brightness_blue_green_and_red(spi):
    spi.devices[STRIP_SPI] = (sent := []).append
    Apa102(StripSettings(length=2)).write(np.array([(1, 2, 3), (4, 5, 6)], np.uint8))
    assert [data.hex(" ", -4) for data in sent] == ["00000000 ff030201 ff060504 00000000 00"]
    assert (spi.handles[0].mode, spi.handles[0].max_speed_hz) == (0, 2_000_000)


@pytest.mark.parametrize("sk9822", [False, True])
@pytest.mark.parametrize("length", [1, 65, 480])
def test_every_led_shows_its_colour_at_once_and_no_further_one_lights(spi, length, sk9822):
    chain, driver = Apa102Chain(length + 3, sk9822), Apa102(StripSettings(length=length))
    spi.devices[STRIP_SPI] = chain.transfer
    driver.write(colors := colors_of(length))
    assert chain.colors.tolist() == [*colors.tolist(), *[[0, 0, 0]] * 3]
    driver.switch_off()
    assert not chain.colors.any()
    assert not spi.handles


def test_the_order_of_the_colours_can_be_changed(spi):
    spi.devices[STRIP_SPI] = (sent := []).append
    Apa102(StripSettings(length=1, order="grb")).write(np.array([(1, 2, 3)], np.uint8))
    assert list(sent[0][5:8]) == [2, 1, 3]


def test_the_string_works_beside_the_lcd_and_the_matrix():
    settings, chain = PanelSettings(strip=StripSettings(kind="apa102", length=5)), Apa102Chain(5)
    with FakePi(settings) as pi:
        pi.spi.devices[STRIP_SPI] = chain.transfer
        pi.open_panel()
        screen = pi.lcd.copy()
        Apa102(settings.strip).write(colors_of(5))
        assert screen.any()
        assert (pi.lcd == screen).all()
        assert (chain.colors == colors_of(5)).all()


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ({"lcd": {"spi_mode": 3}}, "an LCD that has a CS pin"),
        ({"lcd": {"spi_device": 1}}, "on spi_device 0"),
        ({"lcd": {"enabled": False}, "buzzer": {"enabled": True, "pin": 7}}, "pin 7 is used twice: by the LED string"),
    ],
)
def test_a_part_that_cannot_share_the_bus_is_refused(others, cause):
    PanelSettings.model_validate(others | {"strip": {"kind": "wled"}})
    with pytest.raises(ValidationError, match=cause):
        PanelSettings.model_validate(others | {"strip": {"kind": "apa102"}})


@pytest.mark.parametrize(("length", "milliamps"), [(1, 50), (60, 300), (150, 300), (480, 50), (480, 10_000)])
def test_the_whole_string_keeps_within_its_current(spi, length, milliamps):
    settings, chain = StripSettings(length=length, milliamps=milliamps, brightness=100), Apa102Chain(length)
    spi.devices[STRIP_SPI] = chain.transfer
    Apa102(settings).write(np.full((length, 3), (0, settings.level, 0), np.uint8))
    assert min(milliamps, 20 * length) / 2 < chain.milliamps <= milliamps


@pytest.mark.parametrize("length", [1, 480])
def test_wled_gets_every_colour_in_one_packet_and_is_left_dark(wled, length):
    driver = Wled(StripSettings(address=wled.address, length=length))
    driver.write(colors_of(length))
    assert (wled.receive()[:length] == colors_of(length)).all()
    driver.switch_off()
    assert not wled.receive().any()


def test_the_colours_are_repeated_well_within_the_timeout(wled):
    with closing(Sender(StripSettings(kind="wled", address=wled.address, length=480))) as sender:
        sender.show(colors_of(480))
        eventually(lambda: wled.receive().any())
        start = time.monotonic()
        assert (wled.receive() == colors_of(480)).all()
        assert time.monotonic() - start < wled.timeout / 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(" HTTP://Wled-Table.local/ ", "wled-table.local"), ("192.168.1.50:21325", "192.168.1.50:21325"), ("", "")],
)
def test_an_address_may_be_pasted_from_a_browser(typed, meant):
    assert StripSettings(address=typed).address == meant


@pytest.mark.parametrize("typed", ["a b", "wled/json", "wled:0", "wled:65536", "a..b", "x" * 64, "[::1]", "a@b"])
def test_anything_else_is_no_address(typed):
    with pytest.raises(ValidationError, match="must be a host name or an IPv4 address"):
        StripSettings(address=typed)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("off", "SPI is off (there is no /dev/spidev0.1)"),
        ("forbidden", "join the spi group"),
        ("broken", "Input/output"),
    ],
)
def test_a_bus_that_fails_is_named_and_tried_again(spi, fault, cause):
    chain = Apa102Chain(3)
    spi.devices = {} if fault == "off" else {STRIP_SPI: chain.transfer}
    spi.permitted, spi.broken = fault != "forbidden", fault == "broken"
    with closing(Sender(StripSettings(kind="apa102", length=3))) as sender:
        eventually(lambda: cause in (sender.trouble or ""))
        spi.devices, spi.permitted, spi.broken = {STRIP_SPI: chain.transfer}, True, False
        sender.show(colors_of(3))
        eventually(lambda: sender.trouble is None)
        assert (chain.colors == colors_of(3)).all()
    assert not chain.colors.any()


def test_a_name_that_is_slow_to_look_up_holds_up_nobody_and_is_looked_up_again_on_request(wled, monkeypatch):
    class Named(socket.socket):
        def connect(self, address):
            answered.wait(30)
            looked_up.append(address)
            super().connect(address)

    answered, looked_up, settings = threading.Event(), [], StripSettings(kind="wled", address=wled.address, length=480)
    monkeypatch.setattr(socket, "socket", Named)
    start, sender = time.monotonic(), Sender(settings)
    sender.show(colors_of(480))
    sender.reconnect()
    assert time.monotonic() - start < 5 and not looked_up
    with closing(sender):
        answered.set()
        eventually(lambda: wled.receive().any())
        sender.reconnect()
        eventually(lambda: len(looked_up) > 1)


def test_wled_with_no_address_is_reported():
    with closing(Sender(StripSettings(kind="wled"))) as sender:
        eventually(lambda: sender.trouble == "the WLED controller has no address yet")
