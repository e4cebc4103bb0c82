"""Floors on other people's photos, which no model here learned from."""

import json
import shlex
import subprocess
import sys

from tests.helpers import SHARED, needs_real_pictures, setsight

pytestmark = needs_real_pictures


def test_tables():
    command = [sys.executable, SHARED / "tools/score.py", SHARED / "data/tables/labels.json", "--json"]
    command += ["--command", shlex.join([sys.executable, "-m", "setsight"])]
    groups = json.loads(subprocess.check_output(command))
    assert groups["ordinary"]["right"] >= 0.993 * groups["ordinary"]["cards"]
    assert groups["ordinary"]["solved"] >= 51
    assert groups["hard"]["right"] >= 0.98 * groups["hard"]["cards"]
    assert groups["no-set"]["solved"] >= 12
    assert groups["all"]["false_claims"] == 0
    assert groups["all"]["ghosts"] <= 3
    assert groups["all"]["sure_wrong"] <= 1
    assert groups["all"]["unsure_right"] <= 0.015 * groups["all"]["right"]


def test_crops_from_another_camera_and_deck():
    counts = json.loads(setsight("evaluate", SHARED / "data/crops-check", "--json").stdout)
    assert counts["cards"] == 1943
    assert counts["right"] >= 0.995 * counts["cards"]
