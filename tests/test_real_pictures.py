"""Floors on other people's photos and screenshots, which no model here learned from."""

import json
import shlex
import subprocess
import sys
from itertools import groupby

import cv2

from setsight import Card, find_sets
from setsight.phone.profile import known_profiles
from setsight.phone.start import find_button
from tests.helpers import SHARED, needs_real_pictures, setsight

pytestmark = needs_real_pictures


def score(folder, *options):
    command = [sys.executable, SHARED / "tools/score.py", SHARED / "data" / folder / "labels.json", "--json", *options]
    return json.loads(subprocess.check_output([*command, "--command", shlex.join([sys.executable, "-m", "setsight"])]))


def test_tables():
    groups = score("tables")
    assert groups["all"]["right"] == 759 and groups["all"]["solved"] == 66
    assert (groups["all"]["false_claims"], groups["all"]["ghosts"], groups["all"]["sure_wrong"]) == (0, 0, 0)


def test_tables_in_real_play():
    counts = score("tables-hard")["all"]
    assert (counts["false_claims"], counts["sure_wrong"]) == (0, 0)
    assert counts["ghosts"] == 0 and counts["solved"] >= 55 and counts["right"] >= 0.985 * counts["cards"]


def test_tables_in_bad_light():
    counts = score("light")["all"]
    assert (counts["false_claims"], counts["sure_wrong"]) == (0, 0)


def test_crops_from_another_camera_and_deck():
    counts = json.loads(setsight("evaluate", SHARED / "data/crops-check", "--json").stdout)
    assert counts["cards"] == 1943
    assert counts["right"] >= 0.998 * counts["cards"]


def test_every_board_of_a_recorded_game_with_its_selection():
    counts = score("find-a-set", "--model", "phone")["all"]
    assert (counts["solved"], counts["boards"]) == (70, 70)


def test_screenshots_of_other_apps():
    counts = score("apps", "--model", "phone")["all"]
    assert (counts["solved"], counts["false_claims"]) == (9, 0)


def test_screenshots_of_apps_that_are_hard_to_read():
    counts = score("apps-hard", "--model", "phone")["all"]
    assert counts["solved"] >= 23 and counts["false_claims"] == 0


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
