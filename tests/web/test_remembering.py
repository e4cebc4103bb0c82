"""`setsight watch` as a process, whose table is a recording."""

import json

import pytest

from harness.web.chromium import running
from harness.web.served import ask
from tests.recordings.make import ONE_TURN

pytestmark = pytest.mark.slow

FAMILY = {
    "players": [{"name": "Ann", "seat": "left"}, {"name": "Zo\u00eb", "seat": None}],
    "rules": "standard",
    "opponent": "easy",
    "penalty": True,
    "hide_scores": True,
    "hint_after": 20,
}


def watching(*options):
    return running("watch", "--source", ONE_TURN, "--panel", "none", "--web", "0", *options)


def test_a_restart_keeps_the_names_the_seats_and_the_options_unless_an_option_says_otherwise():
    with watching() as link:
        assert ask(link, "/api/setup", "PUT", json.dumps(FAMILY)).status == 204
    with watching("--no-penalty") as link:
        state = ask(link, "/api/state").json
        assert (state["host"]["setup"], state["mode"]) == (FAMILY | {"penalty": False}, "referee")
        assert state["host"]["ids"] == [1, 2]
        assert ask(link, "/api/settings").json["settings"]["game.players"]["value"] == FAMILY["players"]
