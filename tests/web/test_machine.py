"""Power, updates and Wi-Fi on the page and the LCD, over a fake Pi."""

import json

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE
from harness.web.served import NETWORK, ask, eventually, token_in
from setsight.machine import HOTSPOT_ADDRESS
from setsight.panel.lcd import LCD_SIZE, draw_lcd
from setsight.web.address import Address
from setsight.web.routes.machine import machine_routes
from tests.fakes.machine import fake_machine
from tests.web.screens import flaws

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def machine(monkeypatch):
    with fake_machine(monkeypatch) as machine:
        (machine.folder / "current").mkdir()
        (machine.folder / "current/origin").write_text(f"file:///nowhere\nmain\n{'abcdef0123' * 4}\n")
        machine.wait(60)
        machine.commands.clear()
        yield machine


@pytest.fixture
def page(machine, serve, visit):
    page = visit(serve(host=NETWORK).url, **PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="System").click()
    return page


def test_the_routes_are_only_the_services(serve):
    served = serve()
    assert [served.ask(f"/api/system/{name}").status for name in ("power", "update", "wifi")] == [404] * 3


@pytest.mark.slow
def test_a_guest_is_refused_on_every_route(machine, serve):
    server = serve(host=NETWORK).view.server
    asked = [(route.path, method) for route in machine_routes(server) for method in route.methods]
    assert ("/api/system/power/off", "POST") in asked
    assert {ask(server.guest_link, path, method).status for path, method in asked} == {403}
    assert machine.commands == []


@pytest.mark.parametrize("size", [LCD_SIZE, LCD_SIZE[::-1]])
def test_the_lcd_shows_the_hotspot_and_the_link_on_it(machine, serve, monkeypatch, size):
    monkeypatch.setattr("setsight.web.view.LINK_SECONDS", 0.02)
    monkeypatch.setattr("setsight.web.address.lan_address", lambda: HOTSPOT_ADDRESS)
    # The server believes that it listens on 0.0.0.0. Its sockets stay on this computer.
    monkeypatch.setattr("setsight.web.ports.Address", lambda ip, *rest: Address("0.0.0.0", *rest))
    served, hotspot = serve(host=NETWORK, name="table.lan"), machine.wifi.status()["hotspot"]
    state = served.session.state.forgotten()
    assert state.link.startswith(f"https://{HOTSPOT_ADDRESS}:")
    halves = np.hsplit(np.array(draw_lcd(state, size).resize((2 * size[0], 2 * size[1]))), 2)
    assert [cv2.QRCodeDetectorAruco().detectAndDecode(half)[0] for half in halves] == [
        f"WIFI:T:WPA;S:{hotspot['name']};P:{hotspot['password']};;",
        state.link,
    ]
    monkeypatch.setattr("setsight.web.address.lan_address", lambda: "192.0.2.5")
    eventually(lambda: served.session.state.hotspot is None and "table.lan" in served.session.state.link)


def test_a_networks_name_stays_text_on_the_page(machine, page):
    machine.router(MARKUP, "its password")
    box = page.get_by_role("region", name="Wi-Fi")
    expect(box).to_contain_text(machine.wifi.status()["hotspot"]["password"])
    for password, then in (
        ("a wrong password", "It could not join {}: the password is"),
        ("its password", "is on {}."),
    ):
        box.get_by_role("button", name="Join another network").click()
        expect(box.get_by_role("option").first).to_have_text(MARKUP)
        box.get_by_label("Password").fill(password)
        box.get_by_role("button", name="Join", exact=True).click()
        expect(box).to_contain_text(f"The Pi is joining {MARKUP}.")
        assert token_in(box.get_by_role("link").get_attribute("href"))
        machine.wait(5)
        page.evaluate("dispatchEvent(new Event('connected'))")
        expect(box).to_contain_text(then.format(MARKUP))
    assert box.locator("img").count() == 0
    assert flaws(page, ".hotspot") == {}


def test_the_page_sets_the_country_updates_and_shuts_down(machine, page):
    machine.radio_on = False
    machine.wait(5)
    page.evaluate("dispatchEvent(new Event('connected'))")
    page.get_by_role("button", name="Choose the country").click()
    page.get_by_label("Country").select_option(label="Finland")
    page.get_by_role("button", name="Turn Wi-Fi on").click()
    box = page.get_by_role("region", name="Update")
    box.get_by_role("button", name="Update now").click()
    expect(box).to_contain_text("Updating.")
    assert machine.radio_on

    record = {"format": 1, "outcome": "failed", "cause": "it does not stay up", "time": 0}
    (machine.folder / "last-update.json").write_text(json.dumps(record))
    machine.updating = False
    expect(box).to_contain_text("the earlier version was kept. (it does not stay up)")
    page.get_by_role("button", name="Shut down").click()
    expect(page.get_by_role("region", name="Power")).to_contain_text("The Pi is shutting down.")
    assert "systemctl --no-block poweroff" in machine.commands
