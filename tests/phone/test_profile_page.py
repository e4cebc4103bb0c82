"""`setsight profile` in Chromium, on a simulated phone behind the real adb server."""

import os
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE, chromium, started
from harness.web.served import ask
from setsight.phone.profile import load_profile
from setsight.sim.phone.app import PACKAGE
from setsight.sim.phone.conditions import Rules
from setsight.sim.phone.other_app import CONFIRM, DEAL
from tests.phone.adb.rig import SMALL, assert_left_clean
from tests.phone.test_other_apps import app_with, play

BUTTONS = Rules(confirm_button=True, deal_button=True)


@pytest.fixture
def page():
    with chromium(light=True) as browser:
        page = browser.new_context(**PHONE).new_page()
        page.on("pageerror", pytest.fail)
        yield page


def point_out(page, name, point):
    page.get_by_label(f"Point out {name}").click()
    box = page.locator("#picture").bounding_box()
    page.locator("#picture").click(position={"x": point[0] * box["width"], "y": point[1] * box["height"]})


def test_buttons_that_are_pointed_out_make_a_profile_that_plays(adb_server, phone, page, tmp_path):
    handset = phone(conditions=replace(SMALL, rules=BUTTONS))
    places = {label: box.centre for label, box in handset.view_at(0).buttons}
    environment = os.environ | adb_server.environment | {"XDG_CONFIG_HOME": str(tmp_path)}
    prompt = page.locator("#prompt")
    with started("profile", "--serial", handset.serial, env=environment) as (process, link):
        assert {ask(link, path, Authorization=None).status for path in ("/", "/api/screenshot")} == {401}
        page.goto(link)
        point_out(page, "Confirm", (0.5, 0.9))
        expect(prompt).to_contain_text("There is no button there", timeout=30_000)
        page.get_by_label("Point out Confirm").click()
        for count, (name, label) in enumerate([("Confirm", CONFIRM), ("Deal", DEAL), ("Continue", DEAL)], 1):
            point_out(page, name, places[label])
            expect(page.get_by_text("Saved, and marked")).to_have_count(count, timeout=30_000)
        page.get_by_label("Forget Continue").click()
        expect(page.locator("#marks span")).to_have_count(2, timeout=30_000)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

        handset.bring_to_front(None)
        expect(prompt).to_contain_text("Unlock the phone", timeout=30_000)
        expect(page.locator("#picture")).to_be_hidden()
        page.get_by_role("button", name="Done").click()
        expect(prompt).to_contain_text("All done")
        process.wait(30)
    assert handset.taps() == []
    assert_left_clean(handset)

    profile = load_profile(tmp_path / f"setsight/profiles/{PACKAGE}.toml")
    assert set(profile.buttons) == {"start", "restart", "confirm", "deal"}
    report, game, _ = play(app_with(confirm_button=True, deal_button=True), {PACKAGE: profile})
    assert (report.finished, game.finished, game.wrong_triples) == (True, True, 0)
