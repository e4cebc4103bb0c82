"""`play --web` and `profile` in Chromium, on simulated phones."""

import json
import os
import queue
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from harness.web.chromium import PHONE, chromium, started
from harness.web.served import PATIENCE, ask, eventually
from setsight.app.phone_page import phone_page
from setsight.app.play import play_games, screen_reader
from setsight.app.simulated_link import SimulatedLink
from setsight.config.settings import WebSettings
from setsight.errors import PhoneError
from setsight.phone.profile import known_profiles, load_profile
from setsight.phone.profile_editor import ProfileEditor
from setsight.phone.stops import Stop, StoppedError
from setsight.phone.window import Progress, Window
from setsight.sim.phone.app import PACKAGE
from setsight.sim.phone.conditions import Conditions, Rules
from setsight.sim.phone.other_app import CONFIRM, DEAL
from setsight.vision.reading import Reading
from setsight.web.routes import phone as phone_routes
from tests.phone.adb.rig import SMALL, assert_left_clean
from tests.phone.test_other_apps import app_with, play
from tests.web.screens import flaws

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(autouse=True)
def _own_folders_and_no_desktop(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "STATE_DIRECTORY"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def page():
    errors = []
    with chromium(light=True) as browser:
        page = browser.new_context(**PHONE).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


@contextmanager
def serving(link, run):
    """Has another thread call `run` with a window whose page is served. Gives the server, and what `run` comes to."""
    window, servers = Window(link), queue.Queue()

    def serve():
        with phone_page(window, ProfileEditor(window), "play", WebSettings(port=0), servers.put, print):
            run(window)

    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(serve)
        try:
            yield servers.get(timeout=PATIENCE), outcome
        finally:
            window.close()


def click_at(page, point):
    box = page.locator("#phone-stage").bounding_box()
    page.locator("#phone-stage").click(position={"x": point[0] * box["width"], "y": point[1] * box["height"]})


@pytest.mark.slow
def test_play_stops_for_a_button_and_goes_on_once_it_is_pointed_out(page, tmp_path):
    phone = SimulatedLink(0, Conditions(rules=Rules(confirm_button=True)), streams=False, size=(360, 800))
    ((_, confirm),) = phone.app.view(0).buttons
    with serving(phone, lambda window: play_games(phone, screen_reader("phone"), {}, 1, Mock(), window)) as served:
        page.goto(served[0].link)
        expect(page.locator("#phone-answer")).to_have_text("Stopped: 0 sets")
        expect(page.locator("#phone-status")).to_contain_text("the app does not take it")
        expect(page.locator("#phone-cards .lit")).to_have_count(3)
        found = flaws(page, "#phone-mend")
        page.click("#phone-mend")
        click_at(page, confirm.centre)
        expect(page.locator("#phone-answer")).to_have_text(re.compile("Playing: [1-9]"))
        page.get_by_role("button", name="Stop playing").click()
        served[1].result(PATIENCE)
    assert (phone.app.results[-1].wrong_triples, found) == (0, {})
    assert "confirm" in load_profile(tmp_path / f"setsight/profiles/{PACKAGE}.toml").buttons


@pytest.mark.slow
def test_buttons_that_are_pointed_out_make_a_profile_that_plays(adb_server, phone, page, tmp_path):
    handset = phone(conditions=replace(SMALL, rules=Rules(confirm_button=True, deal_button=True)))
    places = {label: box.centre for label, box in handset.view_at(0).buttons}
    status, said = page.locator("#phone-status"), []
    with started("profile", "--serial", handset.serial, env=os.environ | adb_server.environment, said=said) as running:
        process, link = running
        assert {ask(link, path, Authorization=None).status for path in ("/", "/api/phone")} == {401}
        page.goto(link)
        page.get_by_label("Point out Confirm").click()
        click_at(page, (0.5, 0.9))
        expect(status).to_contain_text("There is no button there")
        page.get_by_label("Point out Confirm").click()
        for count, (name, label) in enumerate([("Confirm", CONFIRM), ("Continue", DEAL)], 1):
            page.get_by_label(f"Point out {name}").click()
            click_at(page, places[label])
            expect(page.get_by_text("Known, and marked")).to_have_count(count)
        page.get_by_label("Forget Continue").click()
        expect(page.locator("#phone-tags span")).to_have_text(["Confirm"])

        page.get_by_label("Point out Deal").press("Enter")
        for share, (less, more) in zip(places[DEAL], (("Left", "Right"), ("Up", "Down")), strict=True):
            for _ in range(round(100 * abs(share - 0.5))):
                page.keyboard.press(f"Arrow{less if share < 0.5 else more}")
        page.keyboard.press("Enter")
        expect(page.locator("#phone-tags span")).to_have_text(["Confirm", "Deal"])
        expect(page.get_by_label("Point out Deal")).to_be_focused()
        for clear_table in (True, False):
            page.get_by_label("The game ends only").set_checked(clear_table)
            eventually(lambda wanted=clear_table: known_profiles()[PACKAGE].clear_table == wanted)

        handset.bring_to_front(None)
        expect(status).to_contain_text("Unlock the phone")
        expect(page.locator("#phone-stage")).to_be_hidden()
        page.get_by_role("button", name="Done").click()
        expect(status).to_contain_text("All done")
        process.wait(PATIENCE)
    assert handset.taps() == []
    assert_left_clean(handset)

    profile = load_profile(path := tmp_path / f"setsight/profiles/{PACKAGE}.toml")
    assert (set(profile.buttons), str(path) in said[-1]) == ({"start", "restart", "confirm", "deal"}, True)
    _, game, _ = play(app_with(confirm_button=True, deal_button=True), {PACKAGE: profile})
    assert (game.finished, game.wrong_triples) == (True, 0)


@pytest.mark.slow
def test_a_simulated_game_waits_for_its_viewer_and_saves_no_profile(tmp_path):
    def told():
        return ask(link, "/api/phone").json

    with started("play", "--simulate", "--json", "--web=127.0.0.1:0", said=(said := [])) as (process, link):
        assert told()["screen"] is None
        eventually(lambda: told()["sets"])
        change = json.dumps({"shot": told()["screen"]["shot"], "clear_table": True})
        assert ask(link, "/api/phone/ending", "PUT", change).status == 204
        assert told()["screen"]["clear_table"]
        ask(link, "/api/phone/done", "POST")
        process.wait(PATIENCE)
    assert [json.loads(line)["finished"] for line in said if line.startswith("{")] == [False]
    assert list(tmp_path.rglob("*.toml")) == []


def test_a_picture_is_encoded_only_for_the_owner_and_only_once(monkeypatch):
    phone, encoded = app_with(), Mock(wraps=phone_routes.encode_jpeg)
    monkeypatch.setattr(phone_routes, "encode_jpeg", encoded)
    progress = Progress(phone.screenshot(), Reading(360, 800, ()), known_profiles()[PACKAGE])
    published = threading.Event()
    with serving(phone, lambda window: (window.publish(progress), published.set())) as (server, _):
        assert published.wait(PATIENCE)
        assert (ask(server.guest_link, "/api/phone").status, encoded.call_count) == (403, 0)
        screen = ask(server.link, "/api/phone").json["screen"]
        again = ask(server.link, f"/api/phone?has={screen['shot']}").json["screen"]
        assert (bool(screen["jpeg"]), again["jpeg"], encoded.call_count) == (True, None, 1)
        stale = json.dumps({"shot": 1, "name": "deal", "point": [0.5, 0.5]})
        assert "too old" in ask(server.link, "/api/phone/button", "PUT", stale).text


@pytest.mark.parametrize("error", [StoppedError(Stop.REFUSED, "three sets"), PhoneError("the phone was unplugged")])
@pytest.mark.slow
def test_the_page_says_what_ended_play_and_the_command_still_fails(error):
    watched = queue.Queue()

    def run(window):
        window.publish(Progress(sets=4))
        raise watched.get(timeout=PATIENCE)

    with serving(app_with(), run) as (server, outcome):
        assert not ask(server.link, "/api/phone").json["ended"]
        watched.put(error)
        told = eventually(lambda: (told := ask(server.link, "/api/phone").json)["ended"] and told)
    assert (told["status"], told["stopped"], told["sets"], outcome.exception()) == (str(error), True, 4, error)


def test_a_change_goes_into_the_profile_that_play_was_given(tmp_path):
    (file := tmp_path / "mine.toml").write_text(by_hand := 'package = "org.example.set"  # Mine\n')
    ProfileEditor(Window(app_with()), file).change(load_profile(file), {"clear_table": True})
    assert (load_profile(file).clear_table, (tmp_path / "mine.toml.bak").read_text()) == (True, by_hand)
    assert "org.example.set" not in known_profiles()
