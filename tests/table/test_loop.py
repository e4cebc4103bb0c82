import re
from dataclasses import replace
from itertools import groupby, islice

import cv2
import numpy as np
import pytest

from harness.scoring.games import play
from harness.stories import EXTRA, Replay, Story, centre, in_shadow, reading_of, seen_in_grid
from setsight import Card
from setsight.game import DECK
from setsight.match.loop import Notice
from setsight.sim.game import SimulatedGame
from setsight.sources.frame import Outage, Skipped
from setsight.table.watcher import State
from setsight.vision.reading import Doubt
from tests.helpers import NO_SET, ROOT

pytestmark = pytest.mark.slow


def changes(values):
    return [value for value, _ in groupby(values)]


def test_a_simulated_game(reader):
    score = play(islice(SimulatedGame(1, size=(1280, 720)).shots(), 450), reader.read)
    assert score.mistakes == []
    assert score.counts["answers_due"] > 10
    assert score.counts["reads"] < 100


def test_a_still_table_is_hardly_read(reader):
    story = Story()
    story.film(30)
    replay = Replay(story.pictures, reader.read)
    assert len(replay.read_at) <= 3
    assert changes(replay.answers) == ["looking", "no-set"]
    assert replay.tuned[0] == (1, 12)


@pytest.mark.parametrize("surface", ["floral", "cloth"])
def test_a_trembling_camera_and_a_flickering_lamp_are_no_motion(reader, surface):
    story, rng = Story(surface=surface), np.random.default_rng(0)
    story.film(20)
    shaken = [np.roll(picture, rng.integers(-1, 2, 2), axis=(0, 1))[1:-1, 1:-1] for picture in story.pictures]
    replay = Replay([cv2.convertScaleAbs(picture, alpha=rng.uniform(0.95, 1.05)) for picture in shaken], reader.read)
    assert "looking" not in replay.answers[1:] and replay.answers[-1] == "no-set"


def test_dusk_neither_flickers_nor_blinds(reader):
    story = Story()
    story.film(40)
    story.put((0, 4), EXTRA[0])
    story.film(3)
    dusk = [cv2.convertScaleAbs(picture, alpha=0.975**number) for number, picture in enumerate(story.pictures)]
    replay = Replay(dusk, reader.read)
    assert changes(replay.answers) == ["looking", "no-set", "looking", "set"]


def test_motion_that_never_stops_does_not_blind_it(reader):
    story, rng = Story(), np.random.default_rng(0)
    story.film(60)
    for row, card in enumerate(EXTRA):
        story.put((row, 4), card)
    story.film(20)
    for picture in story.pictures:
        picture[5:45, 300:500] = rng.integers(0, 255, 3)
    replay = Replay(story.pictures, reader.read)
    assert changes(replay.answers) == ["looking", "no-set", "looking", "set"]


def test_a_moving_shadow_disturbs_nothing(reader):
    story = Story()
    story.film(20)
    shaded = [in_shadow(picture, (300 + 25 * step, 300)) for step, picture in enumerate(story.pictures[3:])]
    assert changes(Replay(story.pictures[:3] + shaded, reader.read).answers) == ["looking", "no-set"]


def test_a_noisy_dim_camera_is_no_motion(reader):
    story, rng = Story(), np.random.default_rng(0)
    story.film(20)
    noisy = [np.uint8(np.clip(picture * 0.5 + rng.normal(0, 8, picture.shape), 0, 255)) for picture in story.pictures]
    replay = Replay(noisy, reader.read)
    assert len(replay.read_at) <= 4 and "looking" not in replay.answers[4:]


def test_the_diagram_shows_each_state_of_the_watcher():
    diagram = (ROOT / "docs/architecture.md").read_text().split("### The watcher")[1].split("```")[1]
    assert set(re.findall(r"--> (\w+)", diagram)) == set(State)


def test_a_fidget_away_from_the_layout_changes_nothing(reader):
    story = Story()
    story.film(3)
    for step in range(12):
        story.film(palm=3.3 + 0.3j * (step % 3), shoulder=4 + 6j)
    assert changes(Replay(story.pictures, reader.read).answers) == ["looking", "no-set"]


@pytest.mark.parametrize("surface", ["wood", "dark", "white", "floral"])
def test_an_arm_that_hides_the_only_sets_gives_no_false_no_set(reader, surface):
    story = Story(NO_SET + EXTRA, surface=surface)
    story.film(3)
    story.film(40, palm=centre((0, 4)) + 0.3 - 0.9j, shoulder=centre((0, 4)) + 0.15 + 8j)
    story.film(3)
    replay = Replay(story.pictures, reader.read)
    assert changes(replay.answers[2:]) == ["set", "looking", "set"]
    assert {sum(seen.sure for seen in board.cards) for board in replay.boards} == {15}
    assert len(replay.read_at) < 10


@pytest.mark.parametrize("fps", [10, 1])
def test_a_sleeve_as_dark_as_the_table_gives_no_false_no_set(reader, fps):
    story = Story(NO_SET + EXTRA[:2] + [Card(1, "green", "solid", "oval")], surface="dark")
    story.film(3)
    for row in range(3):
        story.table.lift((row, 4))
    story.film(9 if fps == 10 else 37)
    # Only a sleeve that can be seen keeps its cards in play for good.
    for picture in story.pictures[3:] * (fps == 1):
        picture[:, 770:940] = (90, 60, 40)
    assert changes(Replay(story.pictures, reader.read, fps=fps).answers) == ["set", "looking", *["unsure"] * (fps == 1)]


def test_extra_cards_that_fill_the_gaps_of_a_set_are_not_missed(reader):
    story = Story([*NO_SET[:9], *(Card(number, "green", "solid", "oval") for number in (1, 2, 3)), *NO_SET[9:]])
    story.film(3)
    for row, card in enumerate(NO_SET[9:]):
        story.table.lift((row, 4))
        story.put((row, 3), card)
    story.film(3)
    assert changes(Replay(story.pictures, reader.read).answers) == ["set", "looking", "no-set"]


def test_a_mug_left_on_the_layout_is_accepted_in_the_end(reader):
    story = Story()
    story.film(3)
    story.table.lift((1, 3))
    story.film(22)
    for picture in story.pictures[3:]:
        cv2.circle(picture, (730, 315), 115, (200, 90, 20), -1)
    replay = Replay(story.pictures, reader.read, fps=1)
    assert replay.answers[15] == "looking"
    assert replay.answers[-1] == "unsure"


def test_taking_a_set_waits_for_the_deal(reader):
    story = Story([*NO_SET[:11], EXTRA[0]])
    story.film(3)
    story.film(palm=centre((2, 3)))
    for cell in ((2, 3), (0, 0), (1, 1)):
        story.table.lift(cell)
    story.film(3)
    story.film(palm=centre((1, 1)))
    for cell, card in (((2, 3), NO_SET[11]), ((0, 0), NO_SET[0]), ((1, 1), NO_SET[4])):
        story.put(cell, card)
    story.film(3)
    replay = Replay(story.pictures, reader.read)
    assert replay.verdicts == ["sets", "waiting", "no-set"]
    assert [replay.answers[frame] for frame in (3, 6, 10)] == ["looking", "waiting", "no-set"]


def test_an_outage_drops_the_answer_until_the_picture_is_back(reader):
    story = Story(NO_SET + EXTRA)
    story.film(2)
    replay = Replay([*story.pictures, Skipped("bad"), Outage("gone"), Outage("gone"), *story.pictures], reader.read)
    assert replay.answers == ["set", "set", "set", "fault", "fault", "set", "set"]
    assert (replay.states[3].lit, replay.states[3].fault) == ((), "gone")
    assert [event.text for event in replay.events if isinstance(event, Notice)] == [
        "bad",
        "gone",
        "the picture is back",
    ]


def test_a_camera_that_turns_grey_at_night_is_a_fault(reader):
    story = Story(NO_SET + EXTRA)
    story.film(2)
    grey = np.repeat(story.pictures[0][..., 1:2], 3, axis=2)
    replay = Replay([*story.pictures, grey, grey, grey, *story.pictures], reader.read)
    assert changes(replay.answers) == ["set", "fault", "looking", "set"]
    assert "greyscale" in replay.states[4].fault


def test_a_replay_of_one_frame_gives_its_board(reader):
    story = Story()
    story.film()
    assert Replay(story.pictures, reader.read).verdicts == ["no-set"]


def test_frames_may_change_size(reader):
    first, second = Story(NO_SET + EXTRA), Story(size=(900, 600))
    first.film(2)
    second.film(2)
    assert Replay(first.pictures + second.pictures, reader.read).answers == ["set", "set", "looking", "no-set"]


def test_the_lit_cards_stay_when_a_doubtful_card_turns_into_an_unread_thing():
    story = Story()
    story.film(30)
    first, *others = seen_in_grid(DECK[:12])
    readings = iter([reading_of([replace(first, confidence=0.5, doubts=(Doubt.COLOR,)), *others])] * 5)
    replay = Replay(story.pictures, lambda _: next(readings, reading_of(others, [first.corners])), fps=0.2)
    assert len(replay.read_at) > 15
    assert len({tuple(state.board.cards[at].card for at in state.lit) for state in replay.states[4:]} - {()}) == 1
