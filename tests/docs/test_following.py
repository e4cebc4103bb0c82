"""The two programs in api.md that follow a game, as they are printed there."""

import json
import subprocess
import sys
from itertools import groupby

import pytest

from harness.web.chromium import running
from harness.web.served import NETWORK, ask, eventually
from tests.docs.pages import blocks, follows_a_game

pytestmark = pytest.mark.slow

LAMP, LISTENER = (block for block in blocks("python").values() if follows_a_game(block))


def test_the_lamp(a_set_taken, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["lamp.py", str(a_set_taken)])
    exec(LAMP, {"__name__": "__main__"})
    changes = [line for line, _ in groupby(capsys.readouterr().out.splitlines())]
    assert changes == ["lamp: off", "lamp: green", "lamp: off", "a set for someone", "lamp: off"]


def test_the_listener(a_set_taken, tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("no_proxy", NETWORK)
    watch = ("watch", "--source", a_set_taken, "--panel", "none", "--player", "Ann", "--web", f"{NETWORK}:0")
    piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with running(*watch) as link, subprocess.Popen([sys.executable, "-c", LISTENER], **piped) as listener:
        try:
            turns = eventually(lambda: (state := ask(link, "/api/state").json)["ended"] and state["host"]["turns"])
            print(link, file=listener.stdin, flush=True)
            assert link.startswith("https:") and listener.stdout.readline() == "The link: {'Ann': 1}\n"
            ask(link, f"/api/games/key-{turns['key']}/edits", "POST", json.dumps({"action": "add", "player": 1}))
            assert listener.stdout.readline() == "{'Ann': 2}\n"
        finally:
            listener.kill()
