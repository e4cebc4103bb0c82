"""Real pictures on which a release was sure and wrong, or silent."""

import json
from contextlib import closing

import pytest

from harness.scoring import light
from setsight.config.settings import CameraSettings
from setsight.sources.by_name import open_source
from setsight.vision.wording import doubts
from tests.helpers import SHARED, needs_real_pictures, setsight

pytestmark = needs_real_pictures
DATA = SHARED / "data"


def events(*arguments):
    return [json.loads(line) for line in setsight("watch", "--json", "--source", *arguments).stdout.splitlines()]


def all_doubts(reading):
    return {
        doubt for reasons in (*(seen.doubts for seen in reading.cards), *reading.unread_doubts) for doubt in reasons
    }


@pytest.mark.parametrize(
    ("name", "never_sure"),
    [
        ("half-covered-no-set", ["1 green striped oval", "2 green striped oval"]),
        ("half-covered-1", ["1 red open oval", "1 red striped oval"]),
        ("half-covered-2", ["1 purple striped squiggle", "1 purple open squiggle"]),
        (
            "arm-hides-symbols",
            ["1 red striped oval", "3 purple striped oval", "1 purple open oval", "3 purple open oval"],
        ),
    ],
)
def test_a_covered_card_is_unsure(reader, name, never_sure):
    reading = reader.read(DATA / f"cases/{name}.jpg")
    assert reading.verdict != "no-set"
    assert {str(seen) for seen in reading.cards if seen.sure}.isdisjoint(never_sure)
    assert "covered" in all_doubts(reading)
    assert "Spread the cards out, and keep hands clear." in doubts(reading)


def test_a_symbol_lost_in_glare_makes_no_set(reader):
    reading = reader.read(DATA / "cases/glare-hides-a-symbol.jpg")
    assert not reading.sets
    assert "glare" in all_doubts(reading)


@pytest.mark.slow
def test_a_true_set_with_a_half_covered_card_is_not_ruled_against():
    seen = events(DATA / "cases/half-covered-ruling")
    assert seen[0]["verdict"] == "unsure"
    assert all(event["valid"] for event in seen if event["event"] == "taken")


def test_a_true_set_in_an_over_exposed_view_is_not_ruled_against():
    seen = events(DATA / "cases/over-exposed-ruling")
    assert seen[0]["event"] == "board" and all(event["valid"] for event in seen if event["event"] == "taken")


def test_doctor_does_not_pass_an_over_exposed_view():
    result = setsight("doctor", "--source", DATA / "cases/over-exposed-ruling", "--panel", "none")
    (view,) = (line for line in result.stdout.splitlines() if line.split()[1:2] == ["view"])
    assert view.startswith("note") and "exposure" in " ".join(result.stdout.split())


def test_no_brightness_gives_a_false_claim(reader):
    rows = light.measure(reader, DATA)
    assert [counts["false_claims"] for counts in rows.values()] == [0, 0, 0, 0]
    assert rows["130% as bright"]["right"] > 0.9 * 759


@pytest.mark.parametrize(
    "name", ["dark4-errcw-a", "dark4-olincollege-18", "dark8-olincollege-18", "dark8-rtpike-set-test"]
)
def test_a_dark_photo_is_called_dark(reader, name):
    reading = reader.read(DATA / f"light/{name}.jpg")
    assert (all_doubts(reading), reading.warnings) == ({"dark"}, ())


def test_a_clean_pale_table_has_its_cards_and_nothing_else(reader):
    reading = reader.read(DATA / "light/kwende-img-20140329-110250.jpg")
    assert (len(reading.cards), reading.unread) == (12, ())


def test_a_card_of_which_a_third_shows_blocks_no_set(reader):
    assert reader.read(DATA / "cases/third-shows-no-set.jpg").verdict == "unsure"


# Model-labelled, from the clip's sharp frames.
IN_THE_PAN = {
    *(f"3 purple solid {shape}" for shape in ("oval", "squiggle", "diamond")),
    *(f"{number} red open squiggle" for number in (1, 2, 3)),
    *("3 purple open oval", "2 purple open squiggle", "2 green striped oval", "2 green open diamond"),
    *("2 red striped diamond", "2 red striped squiggle", "2 red solid oval"),
}


def test_a_blurred_pan_loses_no_frame_and_names_no_stranger(reader):
    with closing(open_source(CameraSettings(source=str(DATA / "clips/zedosoad1995-pan.mp4")))) as source:
        readings = [reader.read(frame.picture) for frame in source.frames()]
    assert len(readings) > 250 and all(reading.verdict != "no-cards" for reading in readings)
    assert {str(seen) for reading in readings for seen in reading.cards if seen.sure} <= IN_THE_PAN


@pytest.mark.slow
def test_cards_in_mixed_light_are_all_shown_from_the_first_frame():
    boards = events(DATA / "pi-frames/kruemelbacke-0811-1442", "--fps", "1")
    assert {len(board["cards"]) + len(board["unread"]) for board in boards} == {11}


@pytest.mark.slow
def test_the_phone_model_says_that_a_photo_is_one():
    result = setsight("solve", "--model", "phone", DATA / "tables/vidagy-set-board1.jpg")
    assert "this is a photo" in result.stderr
    assert "No set" not in result.stdout and " among " not in result.stdout


@pytest.mark.parametrize("name", ["tiagomaial-set", "dcmshi-gameplay"])
def test_a_screenshot_is_read_as_one(name):
    plain, named = (
        json.loads(setsight("solve", "--json", *model, DATA / f"apps/{name}.png").stdout)
        for model in ([], ["--model", "phone"])
    )
    assert plain == named and plain["sets"]
