import sys
from typing import NamedTuple

import pytest

from setsight.cli import main


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """The real entry point, in this process and in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["setsight", *line.split(), *more])
        with pytest.raises(SystemExit) as ended:
            main()
        return Result(ended.value.code, *capsys.readouterr())

    return run
