import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from setsight.config.settings import Setup
from setsight.errors import StoreError
from setsight.match.saver import Saver
from setsight.match.store import GameStore
from setsight.panel.score_wording import trouble_lines
from tests.helpers import ROOT
from tests.match.evening import FAMILY, Evening


@pytest.fixture
def store(tmp_path):
    return GameStore(tmp_path / "state/games.db")


def played(store, turns, setup=FAMILY):
    with closing(Saver(store)) as saver:
        evening = Evening(setup, saver=saver)
        for _ in range(turns):
            evening.turn("left")
    evening.host.saver = None
    return evening


def test_a_game_comes_back_as_it_was_and_can_be_deleted(store):
    assert (store.summaries(), store.latest(), store.path.exists()) == ({}, None, False)
    records = [
        played(store, 3, Setup(players=[name, "Ben"])).host.record for name in ("'); DROP TABLE games;", "\u9752")
    ]
    assert [store.load(number) for number in (1, 2, 3, 10**30)] == [*records, None, None]
    store.delete(records[0])
    assert list(store.summaries()) == [2] and b"DROP" not in store.path.read_bytes()


def test_a_game_with_no_claim_is_not_stored(store):
    played(store, 0)
    assert not store.path.exists()


@pytest.mark.parametrize("turns_unseen", [0, 1])
@pytest.mark.parametrize("rules", ["standard", "junior"])
def test_a_game_is_picked_up_where_the_same_cards_lie(store, turns_unseen, rules):
    before = played(store, 2, Setup(**dict(FAMILY) | {"rules": rules}))
    for _ in range(turns_unseen):
        before.turn("right")
    with closing(Saver(store)) as saver:
        after = Evening(Setup(), saver=saver, table=before.table)
        assert (after.state.scores["Ann"], after.state.scoreboard.uncredited) == (2, turns_unseen)
        assert after.state.tally.deck == len(before.deck)
        after.deck = before.deck
        turns = after.play_out()
    assert [(game.over, game.scores["Ann"]) for game in store.summaries().values()] == [(True, 2 + turns)]


def test_other_cards_or_other_players_start_afresh(store):
    table = played(store, 4).table
    for setup, cards in ((FAMILY, Evening(seed=5).table), (Setup(players=["Ann", "Eve"]), table)):
        with closing(Saver(store)) as saver:
            assert Evening(setup, saver=saver, table=cards).state.scores["Ann"] == 0


def test_what_the_page_changed_comes_back_with_the_game(store):
    with closing(Saver(store)) as saver:
        before = Evening(saver=saver)
        before.host.set_up(on_the_page := Setup(players=["Ann@left", "Gran@top"], hide_scores=True))
        before.turn("top")
    with closing(Saver(store)) as saver:
        board = Evening(saver=saver, table=before.table).state.scoreboard
    assert (board.setup, board.scores) == (on_the_page, {"Ann": 0, "Gran": 1})


def test_a_game_that_was_left_stays_so_and_a_secret_end_comes_back(store):
    for finish, comes_back in ((lambda one: one.host.new_game(), False), (Evening.play_out, True)):
        with closing(Saver(store)) as saver:
            before = Evening(saver=saver)
            before.turn("left")
            finish(before)
        with closing(Saver(store)) as saver:
            after = Evening(saver=saver, table=before.table).state
        assert (after.scores["Ann"] > 0, after.over) == (comes_back, comes_back)


def test_no_fresh_junior_deal_is_taken_for_the_stored_game(store):
    stored = played(store, 1, junior := Setup(players=["Ann"], rules="junior")).host.record
    with closing(Saver(store)) as saver:
        for seed in range(100, 300):
            evening = Evening(junior, saver=saver, seed=seed, table=[])
            for _ in range(3):
                evening.deal()
            assert evening.host.record.key != stored.key


def test_a_game_that_is_deleted_while_it_is_played_stays_deleted(store):
    with closing(Saver(store)) as saver:
        evening = Evening(saver=saver)
        evening.turn("left")
        saver.forget(evening.host.record)
        store.delete(evening.host.record)
        evening.turn("left")
    assert store.summaries() == {}


def altered(statement):
    def alter(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(statement)

    return alter


def overwritten(start):
    def overwrite(path):
        content = path.read_bytes()
        path.write_bytes(content[:start] + b"\xff" * 4096 + content[start + 4096 :])

    return overwrite


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (overwritten(0), "damaged"),
        (overwritten(4096), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (altered("PRAGMA user_version = 2"), "needs a newer setsight"),
        (altered("PRAGMA application_id = 7"), "not a store of setsight's"),
    ],
)
def test_a_damaged_store_stops_no_game_and_is_left_as_it_is(store, harm, cause, caplog):
    played(store, 5)
    harm(store.path)
    content = store.path.read_bytes()
    with closing(saver := Saver(GameStore(store.path))):
        evening = Evening(saver=saver)
        turns = evening.play_out()
    evening.wait(1)
    assert evening.state.scores["Ann"] == turns and store.path.read_bytes() == content
    assert cause in trouble_lines(evening.state.scoreboard)[0] and len(caplog.records) == 1


@pytest.mark.parametrize(("limit", "cause"), [("max_page_count = 1", "full"), ("query_only = ON", "readonly")])
def test_what_a_full_or_read_only_store_refused_is_stored_once_it_can_be(store, monkeypatch, limit, cause):
    first, connect = played(store, 2).host.record, sqlite3.connect
    with closing(saver := Saver(store)), monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", lambda path: connect(path).execute(f"PRAGMA {limit}").connection)
        evening = Evening(saver=saver, seed=3)
        evening.play_out()
        saver.forget(replace(first, key="none"))  # It waits for the writes.
        assert cause in saver.trouble and store.load(1) == first
    assert (store.latest(), saver.trouble) == (evening.host.record, None)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"games\.db: "):
        GameStore(tmp_path / "file/games.db").save(Evening().host.record)


# So small a cache makes SQLite change the file before it commits. The child then stops in the middle of that write.
DYING = """
import sqlite3, sys, time
from pathlib import Path
from setsight.match.store import GameStore
from tests.match.evening import Evening

class Stalling(sqlite3.Connection):
    def __exit__(self, *error):
        print("writing", flush=True)
        time.sleep(600)

store, evening, connect = GameStore(Path(sys.argv[1])), Evening(), sqlite3.connect
for _ in range(12):
    evening.turn("left")
store.save(evening.host.record)
evening.turn("left")
sqlite3.connect = lambda path: connect(path, factory=Stalling).execute("PRAGMA cache_size = 1").connection
store.save(evening.host.record)
"""


@pytest.mark.slow
def test_a_kill_during_a_write_loses_only_the_last_turn(store):
    with subprocess.Popen([sys.executable, "-c", DYING, store.path], stdout=subprocess.PIPE, cwd=ROOT) as child:
        line = child.stdout.readline()
        child.kill()
    assert line == b"writing\n" and store.path.with_name("games.db-journal").stat().st_size
    assert len(store.latest().claims) == 12
    assert played(store, 1).host.record == store.load(2)
