"""Real pictures on which a release was sure and wrong, or silent."""

import json

import pytest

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
        ("half-covered-2", ["1 purple striped squiggle", "1 red solid squiggle"]),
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
    assert "glare" in all_doubts(reading) or str(reading.cards[0]) == "3 red solid diamond"


@pytest.mark.slow
def test_a_true_set_with_a_half_covered_card_is_not_ruled_against():
    seen = events(DATA / "cases/half-covered-ruling")
    assert seen[0]["verdict"] == "unsure"
    assert all(event["valid"] for event in seen if event["event"] == "taken")


@pytest.mark.slow
def test_cards_in_mixed_light_are_all_shown_from_the_first_frame():
    boards = events(DATA / "pi-frames/kruemelbacke-0811-1442", "--fps", "1")
    assert {len(board["cards"]) + len(board["unread"]) for board in boards} == {11}


@pytest.mark.slow
def test_the_phone_model_says_that_a_photo_is_one():
    result = setsight("solve", "--model", "phone", DATA / "tables/vidagy-set-board1.jpg")
    assert "this is a photo" in result.stderr
    assert "No set" not in result.stdout and " among " not in result.stdout


@pytest.mark.slow
def test_a_screenshot_is_read_as_one():
    plain, named = (
        json.loads(setsight("solve", "--json", *model, DATA / "apps/tiagomaial-set.png").stdout)
        for model in ([], ["--model", "phone"])
    )
    assert plain == named and plain["sets"]
