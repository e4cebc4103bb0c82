"""What a browser does with the link, with bookmarks and with its cookie."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from harness.web.served import NETWORK, token_in
from setsight.web.token import token_path
from tests.panel.tables import FOUND

pytestmark = pytest.mark.slow
either_host = pytest.mark.parametrize("host", ["127.0.0.1", NETWORK])


def bookmark_of(served):
    return f"http://{served.address.ip}:{served.address.port}/"


def expect_the_page(page):
    expect(page.get_by_role("link", name="Read a photo", exact=True)).to_be_visible()


@either_host
def test_the_plain_address_is_a_bookmark_once_the_link_has_been_opened(serve, visit, host):
    served = serve(host=host)
    page = visit(bookmark_of(served))
    expect(page.get_by_role("heading")).to_have_text("This table is private")
    page.get_by_label("type its token").fill(token_in(served.url))
    page.get_by_role("button", name="Open").click()
    expect_the_page(page)
    assert token_in(served.url) not in page.url

    page.goto(bookmark_of(served) + "#photo", wait_until="commit")
    expect(page.get_by_role("button", name="Choose a picture")).to_be_visible()

    page.context.clear_cookies()
    page.goto(bookmark_of(served), wait_until="commit")
    page.wait_for_url(lambda url: url.count("/") == 4)
    expect(page.get_by_role("heading")).to_have_text("This table is private")


def test_after_the_token_is_replaced_a_bookmark_needs_the_new_link_once(served, visit):
    page = visit(served.url)
    expect_the_page(page)
    bookmark = page.url
    served.close()
    token_path().unlink()
    served.start()
    page.goto(bookmark)
    expect(page.get_by_role("heading")).to_have_text("This table is private")
    page.goto(served.url)
    expect_the_page(page)
    page.goto(bookmark, wait_until="commit")
    expect_the_page(page)


def test_a_plain_link_with_the_token_leads_to_the_secure_page(serve, visit):
    served = serve(host=NETWORK)
    page = visit(f"{bookmark_of(served)}?token={token_in(served.url)}")
    expect_the_page(page)
    assert page.url.startswith(served.address.link(None))


def test_a_cookie_from_the_first_release_is_traded_in(serve, visit):
    served, page = serve(host=NETWORK), visit("about:blank")
    old = {"name": f"setsight-{served.address.port}", "value": token_in(served.url), "url": bookmark_of(served)}
    page.context.add_cookies([old | {"httpOnly": True, "sameSite": "Lax"}])
    page.goto(bookmark_of(served))
    expect_the_page(page)
    assert [(cookie["name"], cookie["secure"]) for cookie in page.context.cookies()] == [("setsight-https", True)]


@pytest.fixture
def other_site(host):
    """On another port of the same host. It notes the headers of each request."""

    class Noting(BaseHTTPRequestHandler):
        def do_GET(self):
            site.seen.append(str(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer((host, 0), Noting) as site:
        site.seen, site.url = [], f"http://{host}:{site.server_port}/"
        threading.Thread(target=site.serve_forever, args=[0.02], daemon=True).start()
        yield site
        site.shutdown()


@either_host
def test_another_port_gets_no_cookie_and_no_picture_and_presses_no_button(serve, visit, other_site, host):
    served = serve(host=host)
    served.show(FOUND)
    served.film()
    page = visit(served.url)
    expect_the_page(page)
    home = page.url
    with page.expect_navigation():
        page.evaluate("url => { location = url }", other_site.url)
    secrets = (token_in(served.url), home.split("/")[3])
    assert other_site.seen and not any(secret in headers for secret in secrets for headers in other_site.seen)

    attempts = """async (api) => {
        const outcome = (promise) => promise.then(() => "got through", () => "refused");
        const options = { credentials: "include" };
        await outcome(fetch(api + "mode/aim", { ...options, method: "POST", mode: "no-cors" }));
        return [
            await outcome(Object.assign(new Image(), { src: api + "picture" }).decode()),
            await outcome(fetch(api + "state", { ...options, headers: { "Setsight-Viewer": "x" } })),
        ];
    }"""
    assert page.evaluate(attempts, f"{home}api/") == ["refused", "refused"]
    assert served.session.state == FOUND
