from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from harness.web.chromium import chromium
from harness.web.served import PATIENCE, Served
from harness.web.teaching import Home
from setsight.teach import model_faults
from tests.web.running import Running

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(autouse=True)
def _own_state_and_no_desktop(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path / "state"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def _models_are_checked_in_this_process(monkeypatch):
    """Another takes a second to start."""
    monkeypatch.setattr(model_faults, "faults_apart", model_faults.faults)


@pytest.fixture
def serve(reader):
    with ExitStack() as opened:
        yield lambda **settings: opened.enter_context(closing(Served(reader.read, **settings)))


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def open_home():
    with ExitStack() as opened:
        yield lambda **settings: opened.enter_context(closing(Home(**settings)))


@pytest.fixture
def home(open_home):
    return open_home()


@pytest.fixture
def start(monkeypatch):
    with ExitStack() as opened:
        yield lambda **settings: opened.enter_context(closing(Running(monkeypatch, **settings)))


@pytest.fixture(scope="module")
def browser():
    """Not for the session, since a thread can have only one Playwright, and other tests start their own."""
    with chromium(light=True) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a page in a fresh profile. A script's error, or a breach of the page's own policy, fails the test."""
    errors = []

    def opened(url, using=browser, **device):
        page = contexts.enter_context(closing(using.new_context(**{"ignore_https_errors": True} | device))).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield opened
    assert errors == []
