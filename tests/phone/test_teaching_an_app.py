"""The guide's "Teach an app", with its own commands."""

import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from harness.strange_decks import APP
from harness.web.served import ask
from setsight.sim.figures import Figure
from setsight.sim.phone.conditions import Conditions
from tests.helpers import setsight

SKIN = replace(APP[0], figures=(Figure("heart"), Figure("star"), Figure("moon")))
WORDS = replace(APP[1], shape=("heart", "star", "moon"))


@pytest.mark.slow
def test_from_a_phone_through_the_page_to_a_finished_game(adb_server, phone, tmp_path):
    handset = phone(conditions=Conditions(skin=SKIN, screen_size=(540, 1200), screencap=0, input_tap=0))
    own = {"XDG_DATA_HOME": str(tmp_path), "SCRCPY_SERVER_PATH": str(handset.server_file), "BROWSER": "true"}
    environment = os.environ | adb_server.environment | own
    # A test run in the background inherits an ignored SIGINT.
    start = "import signal as s, setsight.cli; s.signal(s.SIGINT, s.default_int_handler); setsight.cli.main()"
    command = [sys.executable, "-c", start, "teach", "my-app", "--source", "phone"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        try:
            boards = []
            for _ in range(4):
                handset.start_game()
                assert any(line.endswith(" cards\n") for line in run.stdout)
                boards.append(handset.view_at(time.monotonic()).cards)
            run.send_signal(signal.SIGINT)
            link = next(word for line in run.stdout for word in line.split() if word.startswith("http"))
            deck, labels = ask(link, "/api/decks/my-app").json, {}
            for picture, board in zip(deck["pictures"], boards, strict=True):
                for card in picture["cards"]:
                    middle = np.mean(card["corners"], axis=0)
                    shown = min(board, key=lambda shown: np.linalg.norm(shown.box.centre - middle))
                    labels[card["id"]] = WORDS.label(shown.card)._asdict() | {"number": str(shown.card.number)}
            while deck["to_do"]:
                crop = next(card["id"] for card in deck["cards"] if not card["named"])
                deck = ask(
                    link, "/api/decks/my-app/label", "POST", json.dumps({"id": crop, "label": labels[crop]})
                ).json
            run.send_signal(signal.SIGINT)
            said = run.communicate(timeout=60)[0]
        finally:
            run.kill()
    assert (run.returncode, deck["command"] in said, "film" in said) == (0, True, False), said
    played = setsight(*deck["command"].split()[1:], env=environment)
    assert played.returncode == 0, played.stderr
    assert handset.results()[-1].finished
