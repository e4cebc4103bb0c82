"""The stored scores on other people's photos and screenshots, which no model here learned from."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
from itertools import groupby

import cv2
import pytest

from setsight import Card, find_sets
from setsight.phone.buttons import find_button
from setsight.phone.profile import known_profiles
from tests.helpers import ROOT, SHARED, needs_real_pictures, setsight

SCORES = tomllib.loads((ROOT / "tests/real_scores.toml").read_text())
FAULTS = ("false_claims", "ghosts", "sure_wrong")


@needs_real_pictures
@pytest.mark.parametrize("folder", [folder for folder, stored in SCORES.items() if "boards" in stored])
def test_no_score_has_fallen(folder):
    stored = SCORES[folder]
    command = [sys.executable, SHARED / "tools/score.py", SHARED / "data" / folder / "labels.json", "--json"]
    command += ["--command", shlex.join([sys.executable, "-m", "setsight"])]
    command += ["--model", stored["model"]] if "model" in stored else []
    counts = json.loads(subprocess.check_output(command))["all"]
    assert {name: counts[name] for name in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert counts["boards"] == stored["boards"]
    assert counts["solved"] >= stored["solved"]
    assert counts["right"] >= stored["right"]


@needs_real_pictures
def test_crops_from_another_camera_and_deck():
    counts = json.loads(setsight("evaluate", SHARED / "data/crops-check", "--json").stdout)
    assert counts["cards"] == SCORES["crops-check"]["cards"]
    assert counts["right"] >= SCORES["crops-check"]["right"]


@pytest.mark.parametrize(
    ("folder", "row"),
    [
        ("tables", "tidy tables"),
        ("tables-hard", "real play"),
        ("find-a-set", "recorded game"),
        ("apps-hard", "hard screenshots"),
    ],
)
def test_the_readme_claims_the_stored_score(folder, row):
    (claim,) = re.findall(rf"^\|.*{row}.*solves (?:all )?(\d+)", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert int(claim) == SCORES[folder]["solved"]


@needs_real_pictures
def test_the_replay_of_a_recorded_game_proposes_one_true_set_for_each_board_and_nothing_else():
    frames = json.loads((SHARED / "data/find-a-set/labels.json").read_text())
    cards = [[Card.parse(card[2]) for card in frame["cards"]] for frame in frames]
    game = json.loads(setsight("play", "--source", SHARED / "data/find-a-set", "--json").stdout)
    assert game["finished"]
    assert [cards[proposal["frame"]] for proposal in game["proposals"]] == [
        board for board, _ in groupby(cards) if find_sets(board)
    ]
    for proposal in game["proposals"]:
        assert tuple(proposal["set"]) in find_sets(cards[proposal["frame"]])


@needs_real_pictures
def test_the_profile_finds_each_real_button_on_its_own_screen_alone():
    profile = known_profiles()["com.nelis.set"]
    for frame in json.loads((SHARED / "data/find-a-set/labels.json").read_text()):
        picture = cv2.imread(str(SHARED / "data/find-a-set" / frame["file"]))
        for state, button in (("menu", profile.start), ("finished", profile.restart)):
            point = find_button(picture, button)
            if frame["state"] == state:
                assert button.box[0] < point[0] < button.box[2] and button.box[1] < point[1] < button.box[3]
            elif frame["state"] != "transition":
                assert point is None
