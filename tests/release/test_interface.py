"""The commands, flags, JSON keys and Python names that the released manual shows."""

import json
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
import typer.main

from setsight.cli import app
from setsight.game import DECK
from setsight.phone import profile
from setsight.sim.phone.app import App
from setsight.sim.phone.draw import Painter
from tests.helpers import setsight_process, write_dataset
from tests.table.test_refereed_tables import A_SET, taking

HERE = Path(__file__).parent
CARD = "number color fill shape confidence sure doubts selected corners"
READING = "width height verdict sets cards unread unread_doubts warnings"


def missing_keys(keys, described):
    return set(keys.split()) - described.keys()


def json_lines(*arguments):
    return [json.loads(line) for line in setsight_process(*arguments, "--json").stdout.splitlines()]


@pytest.mark.slow
def test_a_program_that_uses_each_documented_name_runs(photo, tmp_path):
    command = [sys.executable, HERE / "program.py", photo, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.stdout, result.stderr) == ("the program ran\n", "")


def test_a_profiles_button_has_both_of_its_names():
    assert profile.Button is profile.AppButton


@pytest.mark.parametrize("line", (HERE / "flags.txt").read_text().splitlines(), ids=lambda line: line.split()[0])
def test_flags(line):
    name, *flags = line.split()
    options = typer.main.get_command(app).commands[name].params
    assert set(flags) <= {flag for option in options for flag in (*option.opts, *option.secondary_opts)}


@pytest.mark.slow
def test_the_json_of_solve(photo):
    read, failed = json_lines("solve", photo, photo.with_name("missing.jpg"))
    assert not missing_keys(f"file {READING}", read) | missing_keys(CARD, read["cards"][0])
    assert not missing_keys("file error", failed)


@pytest.mark.slow
def test_the_json_of_watch(tmp_path):
    for number, picture in enumerate(taking(A_SET).pictures):
        cv2.imwrite(str(tmp_path / f"{number:03}.jpg"), picture)
    board, taken, _ = json_lines("watch", "--source", tmp_path)
    assert not missing_keys(f"event frame game {READING}", board)
    assert not missing_keys("sets wrong_claims deck seconds from_start over scores", board["game"])
    assert not missing_keys("event frame cards valid broken reasons seconds player", taken)
    assert not missing_keys(f"row column track {CARD}", board["cards"][0])
    assert not missing_keys(f"row column {CARD}", taken["cards"][0])


@pytest.mark.slow
def test_the_json_of_a_dry_run(tmp_path):
    game = App()
    game.start_game(1)
    for number in range(3):
        cv2.imwrite(str(tmp_path / f"{number}.png"), Painter((360, 800)).draw(game.view(2)))
    (played,) = json_lines("play", "--source", tmp_path)
    assert not missing_keys("finished sets seconds dry_run proposals", played)
    assert not missing_keys("frame file set cards", played["proposals"][0])


@pytest.mark.slow
def test_the_json_of_evaluate_and_stats(tmp_path):
    (scores,) = json_lines("evaluate", write_dataset(tmp_path, DECK[:2]))
    assert not missing_keys("cards right sure_wrong unsure_right attributes per_card confusion mistakes", scores)
    (odds,) = json_lines("stats", "--deals", 100, "--games", 10)
    assert not missing_keys("seed fresh survival games", odds)
