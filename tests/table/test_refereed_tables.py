"""The referee behind the real reader."""

import json
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from harness.scoring import referee_photos
from harness.scoring.referee import play
from harness.stories import ARM, EXTRA, Replay, Story, cells, centre
from setsight import Card
from setsight.match.loop import NewBoard, Taken
from setsight.sim.faults import GameWithFaults
from setsight.table.state import Answer
from setsight.vision.load import load_picture
from tests.helpers import NO_SET, SHARED, needs_real_pictures, setsight
from tests.panel.tables import HEARTS

pytestmark = pytest.mark.slow

# Its first column is no set, and its cards at (0, 0), (2, 2) and (2, 3) are one.
LAYOUT = [*NO_SET[:11], EXTRA[0]]
A_SET, A_COLUMN = [(0, 0), (2, 2), (2, 3)], [(row, 0) for row in range(3)]


def taking(places):
    story = Story(LAYOUT)
    story.film(3)
    story.film(palm=centre(places[-1]))
    for cell in places:
        story.table.lift(cell)
    story.film(3)
    return story


def rulings(replay):
    return [event.ruling for event in replay.events if isinstance(event, Taken)]


def test_a_short_unruly_game(reader):
    game = GameWithFaults(2, size=(1280, 720), wrong_claims=0.5, hurried=True)
    score = play(game, islice(game.shots(), 150), reader.read)
    # The film may be cut before the last claim's verdict.
    assert [name for frame, name in score.mistakes if name != "missed" or frame < 135] == []
    assert min(score.counts["right_verdicts"], score.counts["wrong_claims"], game.sets_taken) > 0
    assert score.counts["decks_known"] == score.counts["turns"] > 2


def test_watch_prints_the_taken_event(tmp_path):
    for number, picture in enumerate(taking(A_COLUMN).pictures):
        cv2.imwrite(str(tmp_path / f"{number:03}.jpg"), picture)
    first, taken, last = map(json.loads, setsight("watch", "--source", tmp_path, "--json").stdout.splitlines())
    assert (first["event"], taken["event"], last["event"], taken["frame"]) == ("board", "taken", "board", last["frame"])
    assert (taken["valid"], taken["broken"]) == (False, ["fill", "shape"])
    assert taken["reasons"] == ["two striped, one open", "two ovals, one diamond"]
    assert sorted((card["row"], card["column"]) for card in taken["cards"]) == A_COLUMN
    assert (last["game"]["wrong_claims"], last["game"]["deck"], last["game"]["from_start"]) == (1, None, False)


def test_a_ruling_is_announced_for_a_few_seconds_in_the_decks_own_words(reader):
    def read(picture):
        reading = reader.read(picture)
        cards = tuple(replace(seen, label=str(HEARTS.label(seen.card))) for seen in reading.cards)
        return replace(reading, cards=cards)

    story = taking(A_SET)
    story.film(4)
    replay = Replay(story.pictures, read, fps=1)
    (ruling,) = rulings(replay)
    assert (ruling.valid, "1 pink striped star" in map(str, ruling.cards)) == (True, True)
    assert sum(state.announced is not None for state in replay.states) == 3
    assert (replay.states[-1].announced, replay.answers[-1]) == (None, Answer.WAITING)
    described = [event.to_dict() for event in replay.events if isinstance(event, NewBoard | Taken)]
    assert all(card["label"].endswith(("heart", "star")) for event in described for card in event["cards"])


def test_three_cards_under_a_sleeve_that_stays_are_not_taken(reader):
    story = Story(LAYOUT)
    story.film(3)
    story.film(20, palm=centre((0, 0)) - 0.3 - 3j, shoulder=centre((0, 0)) - 0.3 + 8j)
    replay = Replay(story.pictures, reader.read, fps=1)
    assert (len(replay.boards[-1].cards), replay.verdicts[-1], rulings(replay)) == (12, "unsure", [])


@pytest.mark.parametrize(("start", "deck"), [("bare", 69), ("black", None), ("blurred", None), ("elsewhere", None)])
def test_only_a_table_that_was_seen_bare_gives_a_count(reader, start, deck):
    story, bare = Story(LAYOUT), Story([], surface="floral" if start == "elsewhere" else "wood")
    story.film(3)
    bare.film()
    dealt = story.pictures[0]
    first = {"black": np.zeros_like(dealt), "blurred": cv2.blur(dealt, (90, 90))}.get(start, bare.pictures[0])
    tally = Replay([first] * 5 + story.pictures, reader.read, fps=1).states[-1].tally
    assert (tally.deck, tally.from_start) == (deck, deck is not None)


@pytest.mark.parametrize("sleeve", [False, True])
def test_a_replay_that_ends_during_the_wait_for_a_dark_sleeve(reader, sleeve):
    story = Story([*NO_SET, *EXTRA[:2], Card(1, "green", "solid", "oval")])
    story.film(3)
    if sleeve:
        story.film(4, palm=centre((0, 4)) + 0.3 - 0.9j, shoulder=centre((0, 4)) + 0.15 + 8j)
    else:
        for row in range(3):
            story.table.lift((row, 4))
        story.film(4)
    replay = Replay(story.pictures, reader.read)
    assert replay.answers[-1] == Answer.LOOKING
    ending = (len(replay.boards[-1].cards), [ruling.valid for ruling in rulings(replay)])
    assert ending == ((15, []) if sleeve else (12, [False]))


@pytest.mark.parametrize("surface", ["white", "terrazzo", "carpet"])
@pytest.mark.parametrize("brightness", [0.5, 0.7])
def test_three_cards_under_a_sleeve_that_is_just_a_darker_table_are_not_taken(reader, surface, brightness):
    story = Story(LAYOUT, surface=surface)
    story.film(3)
    sleeve = brightness * np.median(story.pictures[0][:, :200], axis=(0, 1))
    shoulder, palm = (complex(*at) for at in story.table.seen_at(centre((0, 0)) + np.array([8j, -2.2j])))
    covered = replace(ARM, sleeve=tuple(sleeve.tolist())).drawn_over(story.pictures[0], shoulder, palm, 140)
    assert rulings(Replay(story.pictures + [covered] * 20, reader.read, fps=1)) == []


@pytest.mark.parametrize("column", [NO_SET[:3], [Card(number, "green", "solid", "oval") for number in (1, 2, 3)]])
def test_three_cards_under_a_sleeve_that_cannot_be_seen_are_not_taken_while_its_hand_is_in_line(reader, column):
    story = Story([*column, *NO_SET[3:]])
    story.film(3)
    for cell in A_COLUMN:
        story.table.lift(cell)
    story.film(20)
    hand = story.table.seen_at(np.array([centre((0, 0)) - 0.95j]))[0].astype(int)
    for picture in story.pictures[3:]:
        cv2.circle(picture, hand, 60, ARM.skin, -1)
    assert rulings(Replay(story.pictures, reader.read)) == []


def test_cards_that_are_out_of_the_picture_leave_play_with_the_rest(reader):
    story = Story(LAYOUT)
    story.film(3)
    story.table.aim(-2.6, 0)
    story.film(4)
    for cell in cells(12):
        story.table.lift(cell)
    story.film(4)
    assert Replay(story.pictures, reader.read, fps=1).verdicts[-1] == "no-cards"


def test_three_cards_that_a_bump_puts_out_of_the_picture_are_not_taken(reader):
    story = Story([Card(number, "green", "solid", "oval") for number in (1, 2, 3)] + NO_SET[:9])
    story.film(3)
    story.table.aim(-2.6, 0)
    story.film(6)
    replay = Replay(story.pictures, reader.read)
    assert ([seen.doubts for seen in replay.boards[-1].cards if not seen.sure], rulings(replay)) == (
        [("cut-off",)] * 3,
        [],
    )


@needs_real_pictures
@pytest.mark.parametrize("name", ["avih0-test-image-25.jpg", "gractang-img-3923.jpg"])
def test_three_cards_painted_out_of_a_real_photo(reader, name):
    folder = SHARED / "data/tables"
    (labels,) = (labels for labels in json.loads((folder / "labels.json").read_text()) if labels["file"] == name)
    score = referee_photos.play(load_picture(folder / name).pixels, labels, reader.read, np.random.default_rng(0))
    assert score.mistakes == []
    assert score.counts["right_verdicts"] > score.counts["wrong_claims"] == 2
