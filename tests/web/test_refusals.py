import json
import socket
import stat

import pytest

from setsight.errors import SetsightError
from setsight.web.address import Address, listen
from setsight.web.routes.table import Viewers
from setsight.web.token import load_token, token_path
from tests.panel.tables import FOUND

EVERYTHING = [
    ("GET", "/"),
    ("GET", "/static/app.js"),
    ("GET", "/api/about"),
    ("GET", "/api/state"),
    ("GET", "/api/picture"),
    ("POST", "/api/press/mode"),
    ("POST", "/api/mode/aim"),
    ("POST", "/api/photos"),
]


def statuses(served, **headers):
    served.show(FOUND)
    served.film()
    found = {served.ask(path, method, **headers).status for method, path in EVERYTHING}
    assert served.session.state == FOUND
    return found


def test_by_default_it_is_on_loopback_and_needs_no_token(served):
    assert served.view.link == served.url
    assert served.ask("/").status == served.ask("/", Host=f"localhost:{served.port}").status == 200
    assert not token_path().exists()


def test_foreign_hosts(served):
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80", "192.0.2.7", "other.local", "[", ":"):
        assert statuses(served, Host=host) == {403}, host


def test_other_sites(served):
    for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
        assert statuses(served, Origin=origin) == {403}, origin
    for site in ("cross-site", "same-site"):
        assert statuses(served, Sec_Fetch_Site=site) == {403}, site
    assert served.ask("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document").status == 200
    assert served.ask("/api/about", Origin=served.url.rstrip("/"), Sec_Fetch_Site="same-origin").status == 200


def test_what_an_img_or_a_form_could_send(served):
    """Over plain HTTP on a home network, a browser does not say where a request for a picture comes from."""
    for method, path in EVERYTHING[2:]:
        assert served.ask(path, method, Setsight_Viewer=None).status == 403


def test_every_answer_carries_the_policy(served):
    for response in (served.ask("/"), served.ask("/nowhere"), served.ask("/", Host="other.test")):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["Cache-Control"] == "no-store"


def test_only_the_pages_own_files_are_served(served):
    assert {served.ask(f"/static/{name}").status for name in ("..%2Fguard.py", "../guard.py", "..", "x.js")} == {404}


def test_a_browser_cannot_shut_the_pi_down(served):
    assert served.ask("/api/press/power-off", "POST").status == served.ask("/api/mode/x", "POST").status == 404
    assert served.ask("/api/press/mode").status == 405
    assert not served.session.power_off_asked


def test_on_the_network_everything_needs_the_token(as_if_on_the_network, served):
    token = load_token(token_path())
    assert served.view.link == f"http://kitchen.local:{served.port}/?token={token}"
    assert statuses(served) == statuses(served, Cookie=f"setsight-{served.port}={token[:-1]}\xe9") == {401}
    assert served.ask(f"/?token={token[:-1]}").status == served.ask("/?token=%C3%A9").status == 401
    assert served.ask(f"/api/state?token={token}").status == 401

    entry = served.ask(f"/?token={token}", Host=f"Kitchen.local:{served.port}")
    assert (entry.status, entry.headers["Location"]) == (303, "/")
    cookie, *attributes = entry.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=lax"} <= set(attributes)
    assert served.ask("/api/state", Cookie=cookie).status == 200
    assert statuses(served, Cookie=cookie, Host="other.test") == {403}
    assert statuses(served, Cookie=cookie, Origin="http://other.test") == {403}


@pytest.mark.parametrize(
    ("bound", "name", "url", "loopback"),
    [
        ("127.0.0.1", "table.lan", "http://127.0.0.1:81/", True),
        ("::1", "", "http://[::1]:81/", True),
        ("0.0.0.0", "", "http://kitchen.local:81/", False),
        ("::", "Table.lan", "http://table.lan:81/", False),
        ("192.0.2.5", "", "http://192.0.2.5:81/", False),
    ],
)
def test_which_addresses_need_a_token(bound, name, url, loopback, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "kitchen.home")
    address = Address.of((bound, 81), name)
    assert (address.url, address.loopback) == (url, loopback)
    for host in (address.host, "kitchen.local", "kitchen.local.", "192.0.2.5"):
        assert address.answers_to(host, reached_at="::ffff:192.0.2.5")
    assert not address.answers_to("192.0.2.6", reached_at="192.0.2.5")


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(SetsightError, match="the port is in use"):
        listen("localhost", other.getsockname()[1])


def test_the_token_is_private_and_kept(tmp_path):
    token = load_token(path := token_path())
    assert list((tmp_path / "state").iterdir()) == [path]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)
    assert (load_token(path), stat.S_IMODE(path.stat().st_mode)) == (token, 0o600)
    path.unlink()
    assert load_token(path) != token


@pytest.mark.parametrize(
    "content", ["", "[]", '{"format": 1, "token": ""}', json.dumps({"format": 2, "token": "a" * 22})]
)
def test_a_damaged_token_lets_nobody_in(content, tmp_path):
    (tmp_path / "token").write_text(content)
    with pytest.raises(SetsightError, match="delete the file"):
        load_token(tmp_path / "token")


def test_a_token_that_cannot_be_stored(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetsightError, match="cannot keep the web view's token"):
        load_token(tmp_path / "file/token")


def test_viewers_are_capped(serve):
    served = serve(viewers=2)
    assert [served.ask("/api/state", Setsight_Viewer=name).status for name in "abca"] == [200, 200, 429, 200]
    assert "the limit is 2" in served.ask("/api/picture", Setsight_Viewer="c").text


def test_a_vanished_viewer_frees_its_place():
    viewers = Viewers(1, iter([0, 9, 11, 12]).__next__)
    assert [viewers.admit(name) for name in "abba"] == [True, False, True, False]
