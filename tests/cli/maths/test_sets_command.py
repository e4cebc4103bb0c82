import json

import pytest


@pytest.mark.parametrize(
    ("cards", "answer"),
    [
        ("3TSG 3csg", "The third card is 3sSg\n"),
        ("2sgo 1frd", "The third card is 3ops\n"),
        ("one red solid oval, two red solid ovals", "The third card is 3 red solid oval\n"),
        ("1 red solid rectangle, 2 red solid ovals", "The third card is 3 red solid wave\n"),
        ("1 red solid oval, 2 red solid Waves", "The third card is 3 red solid rectangle\n"),
        ("1 red solid diamond, 2 red solid waves", "The third card is 3 red solid oval\n"),
        ("1frd 2frd 3fgo", "Not a set\n  color: two are red, one is green\n  shape: two are diamond, one is oval\n"),
        ("1frd 2sgo 1frs 3 Purple Open Squiggles", "1 set among 4 cards\n  1frd, 2sgo, 3 purple open squiggle\n"),
        ("1sSr 2sSr 3sSr 1cSr 1tSr", "2 sets among 5 cards\n  1sSr, 2sSr, 3sSr\n  1sSr, 1cSr, 1tSr\n"),
        ("2ors,2srd,3opd,3fpd,3fgs,2frs,2fpo,2sps", "No set among 8 cards\n"),
    ],
)
def test_the_answer_is_in_the_notation_given_quoted_or_not(run, cards, answer):
    assert run(f"sets {cards}") == run("sets", cards) == (0, answer, "")


@pytest.mark.parametrize(
    ("cards", "cause"),
    [("2sgo", "two cards or more"), ("2sgo 2SGO 1frd", "'2sgo' is repeated"), ("2sgo \x1b[2J", r"'\x1b[2J' is not")],
)
def test_bad_cards_get_one_line(run, cards, cause):
    status, stdout, stderr = run(f"sets {cards}")
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert cause in stderr


def test_json_has_the_same_keys_for_every_answer(run):
    pair, wrong, right = (json.loads(run(f"sets --json 1frd 2frd {last}").stdout) for last in ("", "3fgd", "3frd"))
    third = {"number": 3, "color": "red", "fill": "solid", "shape": "diamond", "label": "3frd"}
    assert pair == {"cards": right["cards"][:2], "sets": [], "third": third, "reasons": []}
    assert right == {"cards": [*pair["cards"], third], "sets": [[0, 1, 2]], "third": None, "reasons": []}
    assert (wrong["sets"], wrong["third"], wrong["reasons"]) == ([], None, ["color: two are red, one is green"])
