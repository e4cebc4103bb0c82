"""Bad light and an untaught deck are doubts with their own advice, wherever a reading is shown."""

import cv2
import numpy as np
import pytest

from harness.scoring import untaught
from harness.scoring.drawn import judge
from harness.strange_decks import photo_of
from setsight.panel.wording import caption, doubt_lines
from setsight.table.board import Board
from setsight.table.state import TableState
from tests.helpers import NO_SET, scene_of, setsight

SCENE = scene_of(NO_SET, size=(800, 450), harshness=0, surface="dark")
# As a webcam without an infrared filter gives it.
MAGENTA = np.array([[0.55, 0.1, 0.3], [0.1, 0.25, 0.1], [0.3, 0.1, 0.55]])


def picture_of(trouble):
    if trouble == "unknown-deck":
        return photo_of(NO_SET, untaught.SKINS["hearts"], np.random.default_rng(0)).picture
    gains = {"dark": 0.05 * np.eye(3), "over-exposed": 1.7 * np.eye(3), "color-cast": MAGENTA}[trouble]
    return cv2.transform(cv2.GaussianBlur(SCENE.picture, (0, 0), 1.0), gains)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "advice", "on_the_lcd"),
    [
        ("dark", "turn on a lamp", "Too dark: add light"),
        ("over-exposed", "lower the camera's exposure", "Too bright: dim it"),
        ("color-cast", "use a white lamp", "Use a white lamp"),
        ("unknown-deck", "setsight teach", "New deck: teach it"),
    ],
)
def test_the_cause_and_its_remedy_are_given(trouble, advice, on_the_lcd, reader, tmp_path):
    reading = reader.read(picture := picture_of(trouble))
    assert reading.verdict == "unsure" and any(seen.doubts[:1] == (trouble,) for seen in reading.cards)
    state = TableState().with_board(Board(reading))
    assert caption(state) == on_the_lcd and any(advice in line for line in doubt_lines(state))
    cv2.imwrite(str(tmp_path / "table.png"), picture)
    for command in (["solve", tmp_path / "table.png"], ["doctor", "--source", tmp_path, "--panel", "none"]):
        assert advice in " ".join(setsight(*command).stdout.split())


@pytest.mark.parametrize("trouble", ["dark", "over-exposed", "color-cast"])
def test_bad_light_makes_no_card_sure_and_wrong(trouble, reader):
    counts = judge(SCENE, reader.read(picture_of(trouble)))
    assert counts["sure_wrong"] == counts["false_claims"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("deck", untaught.SKINS)
def test_no_card_of_an_untaught_deck_is_sure(deck, reader):
    counts = untaught.measure(reader, untaught.SKINS[deck], 2)
    assert (counts["claims"], counts["sure_cards"], counts["advised"]) == (0, 0, 2)
