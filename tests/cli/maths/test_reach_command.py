import json

import pytest


@pytest.mark.parametrize(
    ("numbers", "answer"),
    [
        ("24 3,3, 8 8", "8 / (3 - 8 / 3) = 24"),
        ("24 1 1 1 1", "No way to reach 24 from 1 1 1 1"),
        ("5000 a J q K", "No way to reach 5000 from 1 11 12 13"),
        ("0 7 7", "7 - 7 = 0"),
        ("-- -5 8 3", "3 - 8 = -5"),
        ("7 7", "7 = 7"),
    ],
)
def test_an_expression_or_none_is_a_success(run, numbers, answer):
    assert run(f"reach {numbers}") == (0, answer + "\n", "")


def test_a_negative_target_gets_through_but_no_unknown_option(run):
    assert run("reach -10 3 K") == (0, "3 - 13 = -10\n", "")
    assert run("reach 24 4 6 --tabel").status == 2


@pytest.mark.slow
def test_the_table_has_a_row_for_each_target(run):
    status, stdout, _ = run("reach --table --targets 24,36 --targets 24 --cards 4 --top 9,10")
    assert status == 0
    assert stdout.splitlines() == [
        "Values     1-9   1-10",
        "Cards        4      4",
        "Hands      495    715",
        "Reach 24   404    566",
        "Reach 36   375    531",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("24 1 2 3 4 5 6 7 8", 2, "give 7 at most"),
        ("24", 2, "give a target and then the numbers"),
        ("24 1.5 x", 1, "'1.5' is not a whole number"),
        ("24 " + "9" * 5000, 1, "up to 18 digits"),
        ("-- 24 -4 6", 1, "only the target may be negative"),
        ("24 4 6 --top 9", 2, "go with --table"),
        ("--table --cards 4 5", 2, "in lists"),
        ("--table --cards 8", 2, "from 1 to 7"),
        ("--table --top 0", 2, "from 1 to 13"),
        ("--table --targets x", 2, "'x' is not"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(run, arguments, status, cause):
    result = run(f"reach {arguments}")
    assert (result.status, result.stdout) == (status, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("-3 1 4", {"target": -3, "numbers": [1, 4], "expression": "1 - 4"}),
        ("24 A A", {"target": 24, "numbers": [1, 1], "expression": None}),
        ("--table --targets 4 --cards 2 --top 3", {"table": [{"top": 3, "cards": 2, "hands": 6, "reach": {"4": 2}}]}),
    ],
)
def test_json(run, arguments, answer):
    assert json.loads(run(f"reach --json {arguments}").stdout) == answer
