import json
import re
import shutil
from contextlib import closing
from functools import partial
from urllib.parse import urlencode

import pytest

from harness.released_home import furnish
from harness.web.served import NETWORK, ask, connect, headers_for, token_in
from setsight.machine.client import SOCKET_VARIABLE
from setsight.web import card_password
from setsight.web.token import load_tokens, token_path
from tests.helpers import ROOT

FOR_GUESTS = {
    *("GET /", "GET /static", "GET /api/about", "GET /api/state", "GET /api/picture", "GET /api/symbols"),
    *("POST /api/press/{button}", "POST /api/mode/{mode}", "PUT /api/setup", "POST /api/new-game"),
    *("POST /api/camera", "DELETE /api/camera", "PUT /api/cards/{track:int}"),
    *("POST /api/photos", "GET /api/photos/{id}", "GET /api/photos/{id}/picture", "GET /api/photos/{id}/annotated"),
    "PUT /api/photos/{id}/cards/{position:int}",
    *("GET /api/games", "GET /api/games/before/{id:int}", "GET /api/games/{id:int}", "GET /api/games/key-{key}"),
    "POST /api/games/key-{key}/edits",
}


def cookie_from(link):
    """The page's address, and the header that a browser then sends."""
    entry = ask(link, f"/?token={token_in(link)}", Authorization=None)
    return entry.headers["Location"], {"Authorization": None, "Cookie": entry.headers["Set-Cookie"].split(";")[0]}


@pytest.mark.slow
def test_a_guest_is_refused_on_every_route_but_those_for_playing(fake_pi, start, monkeypatch, tmp_path):
    monkeypatch.setenv(SOCKET_VARIABLE, str(tmp_path / "nobody"))  # The service has the most routes.
    running = start(panel={"kind": "gpio", "lcd": {"enabled": False}})
    guest, allowed, refused = running.server.guest_link, set(), set()
    page, cookie = cookie_from(guest)
    for route in running.server.routes:
        path = re.sub(r"\{.*?\}", "1", route.path) if hasattr(route, "methods") else f"{route.path}/app.js"
        for method in getattr(route, "methods", ["GET"]):
            answers = [ask(guest, path, method), ask(guest, page + path[1:], method, **cookie)]
            assert answers[0].status == answers[1].status != 401, (method, path)
            name = f"{method.replace('HEAD', 'GET')} {route.path}"
            (refused if answers[0].status == 403 else allowed).add(name)
    assert allowed == FOR_GUESTS and not allowed & refused
    assert {"GET /api/events", "DELETE /api/games/{id:int}", "GET /system/backup", "PUT /api/system/parts"} < refused
    assert {"POST /api/system/power/off", "POST /api/system/strip/find", "POST /api/decks"} < refused
    assert [ask(link, "/api/about").json["owner"] for link in (guest, running.link)] == [False, True]


def test_a_guest_can_change_the_latest_game_but_no_earlier_one(start):
    furnish()
    running = start()
    guest, outcomes = running.server.guest_link, []
    for link, number in ((guest, 2), (guest, 1), (running.link, 1)):
        before = ask(link, f"/api/games/{number}").json
        status = ask(link, f"/api/games/key-{before['turns']['key']}/edits", "POST", '{"action": "add"}').status
        outcomes.append((before["editable"], status, ask(link, f"/api/games/{number}").json != before))
    assert outcomes == [(True, 200, True), (False, 403, False), (True, 200, True)]


def test_a_guests_link_never_becomes_the_owners(serve):
    served = serve(host=NETWORK)
    guest = served.view.server.guest_link
    plain = f"http://{NETWORK}:{served.address.port}/"
    ticket = ask(plain, f"/?token={token_in(guest)}").headers["Location"].partition("?")[2]
    entry = served.ask(f"/?{ticket}", Authorization=None)
    assert entry.headers["Set-Cookie"].startswith(f"setsight-https-guest={token_in(guest)};")
    as_the_owners = {"Authorization": None, "Cookie": f"setsight-https={token_in(guest)}"}
    assert served.ask("/api/system/links", **as_the_owners).status == 401
    assert served.session.state.link == guest != served.url


def test_an_owner_who_opens_the_guests_link_stays_the_owner(served):
    cookies = [cookie_from(link)[1]["Cookie"] for link in (served.url, served.view.server.guest_link)]
    assert served.ask("/api/about", Authorization=None, Cookie="; ".join(reversed(cookies))).json["owner"]


def test_the_first_releases_token_is_the_owners(serve):
    token_path().parent.mkdir()
    stored = json.loads(shutil.copy(ROOT / "tests/release/stored/7afd358/web-token.json", token_path()).read_text())
    assert serve().ask("/api/system/links", Authorization=f"Bearer {stored['token']}").status == 200


def test_revoking_the_guests_link_leaves_the_owners_and_outlasts_a_restart(serve):
    served = serve(host=NETWORK)
    old = served.view.server.guest_link
    assert served.ask("/api/system/links/guests", "DELETE").status == 204
    new = served.ask("/api/system/links").json["guest"]["link"]
    assert served.session.state.link == new
    again = serve().url
    for link in (served.url, again):
        tokens = map(token_in, (old, new, served.url))
        assert [ask(link, "/", Authorization=f"Bearer {token}").status for token in tokens] == [401, 200, 200]


def test_revoking_every_link_keeps_only_the_one_who_asked_and_ends_what_is_open(served, caplog):
    old_links, (_, cookie) = (served.url, served.view.server.guest_link), cookie_from(served.url)
    ticket = served.view.server.one_time_link().partition("?")[2]
    with closing(connect(served.url)) as waiting, closing(connect(served.url)) as listening:
        waiting.request("POST", "/api/photos", headers=headers_for(old_links[1]) | {"Content-Length": "9"})
        listening.request("GET", "/api/events", headers=headers_for(served.url))
        events = listening.getresponse()
        answer = served.ask("/api/system/links", "DELETE", **cookie)
        assert (events.read(), waiting.getresponse().status) == (b":\n\n", 401)
    browser = partial(served.ask, Authorization=None)
    new_cookie, path = answer.headers["Set-Cookie"].split(";")[0], answer.json["page"]
    assert browser(f"{path}api/system/links", Cookie=new_cookie).status == 200
    assert f"Path={path[:-1]};" in answer.headers["Set-Cookie"]
    assert {ask(link, "/").status for link in old_links} == {browser(f"/?{ticket}").status} == {401}
    assert load_tokens(token_path()).owner == answer.json["token"] and not caplog.text


def test_a_revocation_that_cannot_be_stored_is_refused(serve, tmp_path):
    (tmp_path / "state").touch()
    served = serve()
    answer = served.ask("/api/system/links", "DELETE")
    assert (answer.status, served.ask("/").status) == (507, 200) and "Nothing was revoked" in answer.text


def test_a_password_on_the_card_lets_the_owner_in_once(serve, tmp_path, monkeypatch):
    def enter(served, password):
        return served.ask(f"/?{urlencode({'token': password})}", Authorization=None)

    monkeypatch.setattr(card_password, "BOOT_FOLDER", tmp_path)
    served, file = serve(), tmp_path / "setsight-password.txt.txt"
    for weak in ("", "eleven long"):
        file.write_text(weak)
        assert enter(served, weak).status == 401
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(f"Zoë's {encoding} ovals\r\n", encoding)
        assert enter(served, f"Zoë's {encoding} ovals").status == 303
    file.write_text("Zoë's green ovals", "utf-8")
    assert enter(served, "Zoë's green oval").status == 401
    assert token_in(served.url) in enter(served, "Zoë's green ovals ").headers["Set-Cookie"]
    served.ask("/api/system/links", "DELETE")
    assert {enter(one, "Zoë's green ovals").status for one in (served, serve())} == {401}
