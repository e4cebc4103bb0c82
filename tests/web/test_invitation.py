"""Where the link is shown, and where it never is."""

import logging
import os
import pty
import queue
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from harness.web.served import NETWORK, PATIENCE, ask, token_in
from setsight.cli import invitation
from setsight.cli.watch import run_appliance
from setsight.config.settings import CameraSettings, PanelSettings, Settings, WebSettings
from setsight.match.loop import Loop
from setsight.web.token import load_token, token_path
from tests.app.qr import scanned
from tests.recordings.make import ONE_TURN

WATCH = [sys.executable, "-m", "setsight", "watch", "--source", ONE_TURN, "--json", "--web", f"{NETWORK}:0"]


def test_no_log_record_has_the_token(caplog, capsys, monkeypatch):
    def visit(*_):
        link = re.search(r"the web view is at (\S+)", capsys.readouterr().err)[1]
        logging.getLogger("uvicorn.error").setLevel(logging.DEBUG)
        logging.getLogger("uvicorn.access").setLevel(logging.DEBUG)
        paths = (f"/?token={token}", f"/nowhere?token={token}", "/api/state")
        assert [ask(link, path).status for path in paths] == [303, 404, 200]
        yield from ()

    token, web = load_token(token_path()), WebSettings(enabled=True, host=NETWORK, port=0)
    monkeypatch.setattr(Loop, "run", visit)
    for name in (None, "setsight"):
        caplog.set_level(logging.DEBUG, name)
    run_appliance(Settings(camera=CameraSettings(source="browser"), panel=PanelSettings(kind="none"), web=web), True)
    assert "to film the table" in caplog.text and token not in caplog.text


def output_of_watch(journal, terminal):
    """With systemd's variables. The output goes to a socket that they call the `journal`, or to another."""
    (ours, theirs), (keyboard, screen) = socket.socketpair(), pty.openpty()
    stream = os.fstat((theirs if journal else ours).fileno())
    environment = os.environ | {"INVOCATION_ID": "1f", "JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"}
    command = ["setsid", "--wait", *["--ctty"] * terminal, *map(str, WATCH)]
    with ours, theirs, os.fdopen(keyboard), os.fdopen(screen):
        process = subprocess.Popen(command, env=environment, stdin=screen, stdout=theirs, stderr=theirs)
        theirs.close()
        output = ours.makefile().read()
        assert process.wait() == 0, output
    return output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("journal", "terminal"),
    [(True, False), (False, False), (True, True)],
    ids=["the service", "a service with a pipe", "a service on a console"],
)
def test_a_service_keeps_the_token_out_of_its_output(journal, terminal):
    output = output_of_watch(journal, terminal)
    assert f"the web view is at https://{NETWORK}:" in output and "`setsight link`" in output
    assert load_token(token_path()) not in output


@pytest.mark.slow
def test_a_program_that_was_started_from_a_desktops_terminal_gets_the_link():
    assert f"/?token={load_token(token_path())}\n" in output_of_watch(journal=False, terminal=True)


def test_a_browser_is_started_with_a_ticket_that_works_once(served, monkeypatch):
    monkeypatch.setattr(invitation.webbrowser, "open", (opened := queue.Queue()).put)
    monkeypatch.setenv("BROWSER", "any")
    invitation.invite(served.view.server, "{link}", browser=True)
    link = opened.get(timeout=PATIENCE)
    assert token_in(served.url) not in link
    assert [served.ask(f"/?{urlsplit(link).query}", Authorization=None).status for _ in range(2)] == [303, 401]


def test_the_terminals_qr_code_brings_its_own_dark_background(serve, monkeypatch, capsys):
    served = serve(host=NETWORK)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    invitation.invite(served.view.server, "{link}")
    assert scanned(re.findall(r"^\x1b\[97;40m(.*)\x1b\[0m$", capsys.readouterr().err, re.MULTILINE)) == served.url


def test_a_terminal_that_knows_no_escapes_gets_none(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    invitation.print_qr_code(link := "https://192.0.2.5:8182/")
    assert scanned(capsys.readouterr().out.splitlines()) == link
