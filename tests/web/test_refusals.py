import json
import mimetypes
import stat
from functools import partial

import pytest

from harness.web.served import NETWORK, ask, token_in
from setsight.errors import SetsightError
from setsight.web.address import local_name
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


def test_foreign_hosts(served):
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80", "192.0.2.7", "other.local", "[", ":"):
        assert statuses(served, Host=host) == {403}, host


def test_other_sites(served):
    for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
        assert statuses(served, Origin=origin) == {403}, origin
    for site in ("cross-site", "same-site"):
        assert statuses(served, Sec_Fetch_Site=site) == {403}, site
    assert served.ask("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document").status == 200
    assert (
        served.ask("/api/about", Origin=f"http://127.0.0.1:{served.port}", Sec_Fetch_Site="same-origin").status == 200
    )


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


@pytest.mark.slow
@pytest.mark.parametrize("host", ["127.0.0.1", NETWORK])
def test_everything_needs_the_token(serve, host):
    served, token = serve(host=host), load_token(token_path())
    assert served.url.endswith(f"/?token={token}")
    stranger = partial(served.ask, Authorization=None)
    assert statuses(served, Authorization=None) == statuses(served, Authorization=f"Bearer {token[:-1]}\xe9") == {401}
    for path in (f"/?token={token[:-1]}", "/?token=%C3%A9", "/?ticket=", f"/api/state?token={token}"):
        assert stranger(path).status == 401, path

    entry = stranger(f"/?token={token}")
    page, (cookie, *attributes) = entry.headers["Location"], entry.headers["Set-Cookie"].split("; ")
    assert (entry.status, token in page) == (303, False)
    assert {"HttpOnly", "SameSite=lax", f"Path={page[:-1]}"} <= set(attributes)
    assert ("Secure" in attributes) == (host == NETWORK)
    assert (stranger(f"{page}api/state").status, stranger(f"{page}api/state", Cookie=cookie).status) == (401, 200)
    assert stranger(page[:-1], Cookie=cookie).headers["Location"].endswith(page)
    assert stranger(f"{page}api/state", Cookie=cookie[:-1]).status == 401
    assert statuses(served, Cookie=cookie, Host="other.test") == {403}
    assert statuses(served, Cookie=cookie, Origin="http://other.test") == {403}


def test_for_the_network_the_plain_port_only_redirects(serve):
    served, token = serve(host=NETWORK), load_token(token_path())
    served.show(FOUND)
    served.film()
    plain, secure = f"http://{NETWORK}:{served.address.port}/?token={token}", served.address.link(None)
    cookies = f"setsight-http={token}; setsight-{served.address.port}={token}"
    for method, path in [*EVERYTHING, ("GET", "/static/base.css"), ("GET", f"/?token={token}"), ("GET", f"/{token}")]:
        answer = ask(plain, path, method, Cookie=cookies)
        assert (answer.status, answer.body, answer.headers["Location"].partition("?")[0]) == (303, b"", secure)
        assert token not in str(answer.headers)
    assert served.session.state == FOUND
    assert ask(plain, "/?token=wrong").headers["Location"] == secure


def test_a_bookmark_with_the_computers_name_keeps_the_name_that_its_cookie_is_for(serve):
    address = serve(host=NETWORK).address
    answer = ask(f"http://{NETWORK}:{address.port}/", "/", Host=f"{local_name()}:{address.port}")
    assert answer.headers["Location"] == f"https://{local_name()}:{address.https_port}/"


def test_a_script_is_served_as_one_whatever_the_system_calls_it(serve):
    mimetypes.add_type("text/plain", ".js")  # As some programs leave the registry of Windows.
    assert serve().ask("/static/app.js").headers["Content-Type"].startswith("text/javascript")


def test_the_token_is_private_and_kept(tmp_path):
    token = load_token(path := token_path())
    assert list((tmp_path / "state").iterdir()) == [path]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)
    assert (load_token(path), stat.S_IMODE(path.stat().st_mode)) == (token, 0o600)
    path.unlink()
    assert load_token(path) != token


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        *((content, "delete the file") for content in ("", "[]", '{"format": 1, "token": ""}')),
        (json.dumps({"format": 2, "token": "a" * 22}), "needs a newer setsight"),
    ],
)
def test_a_damaged_token_lets_nobody_in(content, advice, serve):
    token_path().parent.mkdir()
    token_path().write_text(content)
    with pytest.raises(SetsightError, match=advice):
        serve()


def test_a_token_that_cannot_be_stored(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetsightError, match="cannot keep the web view's token"):
        load_token(tmp_path / "file/token")


def test_where_no_token_can_be_stored_the_page_has_one_for_this_run(serve, tmp_path, caplog):
    (tmp_path / "state").touch()
    served = serve()
    assert (served.ask("/").status, served.ask("/", Authorization=None).status) == (200, 401)
    assert "only until setsight stops" in caplog.text and token_in(served.url) not in caplog.text


def test_viewers_are_capped(serve):
    served = serve(viewers=2)
    assert [served.ask("/api/state", Setsight_Viewer=name).status for name in "abca"] == [200, 200, 429, 200]
    assert "the limit is 2" in served.ask("/api/picture", Setsight_Viewer="c").text


def test_a_vanished_viewer_frees_its_place():
    viewers = Viewers(1, iter([0, 9, 11, 12]).__next__)
    assert [viewers.admit(name) for name in "abba"] == [True, False, True, False]
