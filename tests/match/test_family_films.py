"""Films of families' habits, made from real cards by a tool that shares nothing with setsight."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.helpers import SHARED, needs_real_pictures

pytestmark = [pytest.mark.slow, needs_real_pictures]


@pytest.mark.parametrize(
    ("habits", "seed", "gaps"), [("just_dealt+head", 2, 0), ("slide+shadow", 1, 0), ("mixed", 1, 1)]
)
def test_every_claim_is_ruled_on_and_only_one_made_in_a_gap_needs_a_question(habits, seed, gaps):
    command = [sys.executable, SHARED / "tools/family_game.py", habits, str(seed)]
    setsight = {"SETSIGHT": shlex.join([sys.executable, "-m", "setsight"])}
    marks = json.loads(subprocess.check_output(command, env=os.environ | setsight))
    assert (marks["right"], marks["credited"], marks["nobody"]) == (marks["claims"], marks["claims"] - gaps, gaps)
    assert (marks["phantom_set"], marks["false_not_a_set"], marks["deck_right"]) == (0, 0, True)
