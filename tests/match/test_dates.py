"""A Pi is simulated by the files that its kernel and systemd-timesyncd make."""

import json
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from harness.evening import Evening
from setsight.match import dates, host
from setsight.match.saver import Saver
from setsight.match.store import GameStore
from setsight.table.game import UNKNOWN_DATE
from tests.helpers import setsight

SYNCHRONIZED, HARDWARE_CLOCK = "run/systemd/timesync/synchronized", "sys/class/rtc/rtc0/since_epoch"


@pytest.fixture
def make(tmp_path, monkeypatch):
    def make(name, content=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(content))

    monkeypatch.setattr(dates, "ROOT", tmp_path)
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    return make


def test_which_clocks_are_trusted(make):
    assert dates.trusted_now()
    make("proc/device-tree/model")
    assert dates.trusted_now() is None
    for seconds, trusted in ((95, False), ("", False), (int(time.time()), True)):
        make(HARDWARE_CLOCK, seconds)
        assert bool(dates.trusted_now()) == trusted


@pytest.mark.slow
def test_dates_are_unknown_until_the_clock_is_set_and_are_then_counted_back(make, tmp_path, monkeypatch):
    make("proc/device-tree/model")
    store, since_boot = GameStore(tmp_path / "games.db"), 100
    monkeypatch.setattr(host, "monotonic", lambda: since_boot)
    with closing(Saver(store)) as saver:
        Evening(saver=saver, seed=1).turn("left")

    with closing(Saver(store)) as saver:
        evening = Evening(saver=saver)
        evening.turn("left")
        since_boot += 3600
        evening.host.new_game()
        evening.turn("left")
        saver.wait()
        assert [json.loads(line)["started"] for line in setsight("games", "--json").stdout.splitlines()] == [None] * 3
        assert setsight("games").stdout.count("date unknown") == 3 and "date unknown" in setsight("games", 1).stdout
        since_boot += 1200
        make(SYNCHRONIZED)
        evening.turn("left")

    started = {number: game.started for number, game in store.history().summaries.items()}
    assert started == {number: store.load(number).game.started for number in (1, 2, 3)}
    assert started[1] == UNKNOWN_DATE and store.load(3) == evening.host.log
    ages = [(datetime.now(UTC) - started[number]).total_seconds() for number in (2, 3)]
    assert ages == pytest.approx([4800, 1200], abs=300)
