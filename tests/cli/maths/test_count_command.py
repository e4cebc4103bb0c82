import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.scoring.known_figures import PUZZLE, SIX_SETS
from tests.helpers import setsight_process

BOARDS = PUZZLE.partition("\n")[2]
SAVED_AS = {
    "plain": PUZZLE.encode(),
    "crlf": PUZZLE.replace("\n", "\r\n").encode(),
    "cr": PUZZLE.replace("\n", "\r").encode(),
    "no last newline": PUZZLE.strip().encode(),
    "blank lines": ("\n" + PUZZLE.replace("\n", "\n \n")).encode(),
    "commas": PUZZLE.replace(" ", ", ").encode(),
    "tabs": PUZZLE.replace(" ", "\t").encode(),
    "spreadsheet": ('"4";;;\n;;;\n' + BOARDS.replace(" ", ";")).encode(),
    "upper": PUZZLE.upper().encode(),
    "lower": PUZZLE.lower().encode(),
    "no count": BOARDS.encode(),
    **{name: PUZZLE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_way_a_puzzle_is_saved_changes_nothing(run, way):
    Path("puzzle").write_bytes(SAVED_AS[way])
    assert run("count puzzle") == (0, "2 4 1 3\n", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PUZZLE.replace("2tLr", "2tXr"), "line 3: '2tXr' is not a card"),
        (PUZZLE.replace("2tLr", "1clb"), "line 3: '1cLb' is repeated"),
        (PUZZLE[:-5], "line 5: a board has 12 cards, but this has 11"),
        ("\n5\n" + BOARDS, "line 2: the count is 5, but the number of boards is 4"),
        ("3\n" + BOARDS, "line 1: the count is 3, but the number of boards is 4"),
        ("100,000\n" + BOARDS, "line 1: the count is 100000,"),
        (PUZZLE + PUZZLE, "line 6: '4' is not a card"),
        (BOARDS * 2000 + "oops", "line 8001: 'oops' is not a card"),
        ("x" * 100_000, "line 1: too long"),
        ("\xff\xd8\xff\xe0", "line 1: "),
        ("", "there are no boards"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_puzzle_names_its_line_and_gives_no_answer(run, text, cause):
    Path("puzzle").write_bytes(text.encode("latin-1"))
    status, stdout, stderr = run("count puzzle")
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert stderr.startswith(f"setsight: puzzle: {cause}")


def test_a_file_that_cannot_be_read_is_named(run):
    assert run("count missing") == (1, "", "setsight: missing: no such file or directory\n")
    assert run("count .") == (1, "", "setsight: .: is a directory\n")


@pytest.mark.slow
def test_stdin_is_read_without_loading_a_heavy_library():
    result = setsight_process("count", input=SIX_SETS, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert (result.returncode, result.stdout) == (0, "6\n")
    assert loaded & {"typer", "numpy", "cv2", "matplotlib", "rich"} == {"typer"}


@pytest.mark.slow
def test_a_closed_pipe_is_no_error_message():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "setsight", "count"]
    result = subprocess.run(command, input=PUZZLE.encode(), stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, b"")


def test_json_gives_the_same_counts(run, tmp_path):
    (tmp_path / "puzzle.txt").write_text(PUZZLE)
    assert json.loads(run("count puzzle.txt --json").stdout) == {
        "counts": list(map(int, run("count puzzle.txt").stdout.split()))
    }
