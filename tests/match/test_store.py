import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from harness.evening import FAMILY, Evening
from setsight.config.settings import Setup
from setsight.errors import StoreError
from setsight.match.log import Ended
from setsight.match.saver import Saver
from setsight.match.store import GameStore
from setsight.panel.score_wording import trouble_lines
from tests.helpers import ROOT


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
    assert (store.history().summaries, store.latest(), store.path.exists()) == ({}, None, False)
    logs = [played(store, 3, Setup(players=[name, "Ben"])).host.log for name in ("'); DROP TABLE games;", "\u9752")]
    assert [store.load(number) for number in (1, 2, 3, 10**30)] == [*logs, None, None]
    assert [store.delete(number) for number in (1, 1, 10**30)] == [True, False, False]
    assert list(store.history().summaries) == [2] and b"DROP" not in store.path.read_bytes()


def test_a_game_with_no_claim_is_not_stored(store):
    played(store, 0)
    assert not store.path.exists()


@pytest.mark.slow
@pytest.mark.parametrize("turns_unseen", [0, 1])
@pytest.mark.parametrize("rules", ["standard", "junior"])
def test_a_game_is_picked_up_where_the_same_cards_lie(store, turns_unseen, rules):
    before = played(store, 2, Setup(**dict(FAMILY) | {"rules": rules}))
    for _ in range(turns_unseen):
        before.turn("right")
    with closing(Saver(store)) as saver:
        after = Evening(Setup(), saver=saver, table=before.table)
        assert (after.state.scores["Ann"], len(after.game.questions)) == (2, turns_unseen)
        assert after.state.tally.deck == len(before.deck)
        after.deck = before.deck
        turns = after.play_out()
    assert [(game.over, game.scores["Ann"]) for game in store.history().summaries.values()] == [(True, 2 + turns)]


def test_a_game_is_picked_up_though_a_card_of_an_overruled_claim_lies_on_the_table(store):
    with closing(Saver(store)) as saver:
        before = Evening(saver=saver)
        before.take(misread := before.no_set, "left")
        before.edit("accept", before.game.claims[0])
        before.lay([*before.table, misread[0], *before.deck[:2]])
    with closing(Saver(store)) as saver:
        assert Evening(saver=saver, table=before.table).state.scores["Ann"] == 1


def test_a_game_that_corrections_bring_back_outlasts_the_next_restart_too(store):
    before = played(store, 2)
    with closing(Saver(store)) as saver:
        after = Evening(saver=saver, table=before.deck[:2] + before.table[2:])
        for wrong, right in zip(before.deck[:2], before.table, strict=False):
            after.host.correct(1, right)
            after.lay([right if card == wrong else card for card in after.table], corrections=((wrong, right),))
        after.edit("add", name="Ben")
    assert [(game.scores["Ann"], game.scores["Ben"]) for game in store.history().summaries.values()] == [(2, 1)]
    with closing(Saver(store)) as saver:
        game = Evening(saver=saver, table=before.table).game
    assert (game.key, list(game.corrections)) == (before.game.key, before.table[:2])


def test_a_game_that_is_left_with_only_a_correction_is_not_kept(store):
    with closing(Saver(store)) as saver:
        evening = Evening(saver=saver, table=Evening().table)
        (wrong, *others), right = evening.table, next(card for card in evening.deck if card not in evening.table)
        evening.host.correct(1, right)
        evening.lay([right, *others], corrections=((wrong, right),))
        for _ in range(3):
            evening.host.new_game()
    assert [store.load(number) for number in store.history().summaries] == [evening.host.log]


def test_a_stalled_disk_holds_no_game_up(store, monkeypatch):
    moving, save = threading.Event(), store.save
    monkeypatch.setattr(store, "save", lambda log: moving.wait(60) and save(log))
    with closing(Saver(store)) as saver:
        evening = Evening(saver=saver)
        evening.turn("left")
        assert (evening.state.scores["Ann"], store.latest()) == (1, None)
        moving.set()
    assert store.latest() == evening.host.log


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
        board = Evening(saver=saver, table=before.table).game
    assert (board.setup, board.scores) == (on_the_page, {"Ann": 0, "Gran": 1})


@pytest.mark.slow
def test_a_game_that_was_left_stays_so_and_a_secret_end_comes_back(store):
    for finish, comes_back in ((lambda one: one.host.new_game(), False), (Evening.play_out, True)):
        with closing(Saver(store)) as saver:
            before = Evening(saver=saver)
            before.turn("left")
            finish(before)
        with closing(Saver(store)) as saver:
            after = Evening(saver=saver, table=before.table).state
        assert (after.scores["Ann"] > 0, after.end_is_known) == (comes_back, comes_back)


@pytest.mark.slow
def test_no_fresh_junior_deal_is_taken_for_the_stored_game(store):
    stored = played(store, 1, junior := Setup(players=["Ann"], rules="junior")).host.log
    with closing(Saver(store)) as saver:
        for seed in range(100, 300):
            evening = Evening(junior, saver=saver, seed=seed, table=[])
            for _ in range(3):
                evening.deal()
            assert evening.host.log.key != stored.key


def test_a_game_can_be_deleted_only_once_it_is_over_and_the_next_is_stored(store):
    with closing(Saver(store)) as saver:
        evening = Evening(saver=saver)
        evening.turn("left")
        assert not evening.host.let_go(key := evening.host.log.key)
        evening.turn("left")
        evening.edit("stop")
        saver.wait()
        assert len(store.load(1).game.claims) == 2 and evening.host.let_go(key)
        evening.turn("right")
    assert [(number, game.sets) for number, game in store.history().summaries.items()] == [(2, 1)]


def test_a_deleted_game_is_not_picked_up_and_what_is_played_on_its_cards_is_stored(store):
    before = played(store, 2)
    with closing(Saver(store)) as saver:
        after = Evening(saver=saver, table=[])
        assert after.host.resumable == before.game.key
        assert after.host.let_go(before.host.log.key)
        after.lay(before.table)
        after.take(after.sets[0], "right")
    assert [game.scores["Ann"] for game in store.history().summaries.values()] == [0]


@pytest.mark.parametrize("junk", ["NULL", "'{'", "'{}'", "7", "CAST(x'ff' AS TEXT)"])
def test_a_damaged_game_costs_no_other(store, junk):
    for turns in (1, 2, 3):
        played(store, turns, Setup(players=[f"Ann {turns}"]))
    whole = store.history().summaries
    altered(f"UPDATE games SET summary = {junk} WHERE id > 1; UPDATE events SET data = {junk} WHERE game = 3")(
        store.path
    )
    summaries, (warning,) = store.history()
    assert summaries == {2: whole[2], 1: whole[1]} and warning.startswith("game 3 is damaged")
    with pytest.raises(StoreError, match="game 3 is damaged"):
        store.load(3)
    assert played(store, 1).state.trouble is None and list(store.history().summaries) == [4, 2, 1]
    assert store.delete(3) and store.history().warnings == []


@pytest.mark.parametrize("method", ["save", "latest"])
def test_an_unexpected_error_is_shown_and_logged_and_loses_nothing(store, monkeypatch, caplog, method):
    with closing(saver := Saver(store)):
        with monkeypatch.context() as patch:
            patch.setattr(store, method, lambda *_: 1 / 0)
            evening = Evening(saver=saver)
            if method == "save":
                evening.turn("left")
            saver.wait()
            evening.wait(1)
            assert "ZeroDivisionError" in trouble_lines(evening.state)[0] and "Traceback" in caplog.text
        if method == "latest":
            evening.turn("left")
    assert (store.latest(), saver.trouble) == (evening.host.log, None)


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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (overwritten(0), "damaged"),
        (overwritten(4096), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (altered("PRAGMA user_version = 3"), "needs a newer setsight"),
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
    assert cause in trouble_lines(evening.state)[0] and len(caplog.records) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "cause"), [("max_page_count = 1", "full"), ("query_only = ON", "readonly")])
def test_what_a_full_or_read_only_store_refused_is_stored_once_it_can_be(store, monkeypatch, limit, cause):
    first, connect = played(store, 2).host.log, sqlite3.connect
    with closing(saver := Saver(store)), monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", lambda path: connect(path).execute(f"PRAGMA {limit}").connection)
        evening = Evening(saver=saver, seed=3)
        evening.play_out()
        saver.wait()
        assert cause in saver.trouble and store.load(1) == first
    assert (store.latest(), saver.trouble) == (evening.host.log, None)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"games\.db: "):
        GameStore(tmp_path / "file/games.db").save(Evening().host.log)


def test_events_are_only_ever_appended(store):
    def rows():
        with closing(sqlite3.connect(store.path)) as database:
            return database.execute("SELECT * FROM events ORDER BY position").fetchall()

    evening = played(store, 3)
    first, before = evening.host.log, rows()
    evening.edit("remove", evening.game.claims[0])
    store.save(evening.host.log)
    assert rows()[:-1] == before
    with pytest.raises(StoreError, match="something else has changed game 1"):
        store.save(first.plus(Ended(how="stopped")))
    assert store.load(1) == evening.host.log


def test_a_thousand_games_are_listed_without_reading_their_events(store, monkeypatch):
    evening = played(store, 5)
    altered("""
        WITH RECURSIVE copies(id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM copies WHERE id < 1000)
        INSERT INTO games SELECT copies.id, copies.id, summary FROM copies, games;
        INSERT INTO events SELECT id, position, kind, data FROM games, events WHERE id > 1;
    """)(store.path)
    connect, statements = sqlite3.connect, []

    def traced(path):
        (database := connect(path)).set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    assert [game.scores["Ann"] for game in store.history().summaries.values()] == [5] * 1000
    assert 0 < len(statements) < 10 and not any("events" in statement for statement in statements)
    assert store.load(1000).events == evening.host.log.events


# So small a cache makes SQLite change the file before it commits. The child then stops in the middle of that write.
DYING = """
import sqlite3, sys, time
from pathlib import Path
from setsight.match.saver import Saver
from setsight.match.store import GameStore
from harness.evening import Evening

class Stalling(sqlite3.Connection):
    def __exit__(self, *error):
        print("writing", flush=True)
        time.sleep(600)

saver, connect = Saver(GameStore(Path(sys.argv[1]))), sqlite3.connect
evening = Evening(saver=saver)
for _ in range(12):
    evening.turn("left")
evening.edit("credit", evening.game.claims[0], "Ben")
saver.wait()
sqlite3.connect = lambda path: connect(path, factory=Stalling).execute("PRAGMA cache_size = 1").connection
evening.edit("credit", evening.game.claims[1], "Ben")
saver.wait()
"""


@pytest.mark.slow
def test_a_kill_during_a_write_loses_only_that_event(store):
    with subprocess.Popen([sys.executable, "-c", DYING, store.path], stdout=subprocess.PIPE, cwd=ROOT) as child:
        line = child.stdout.readline()
        child.kill()
    assert line == b"writing\n" and store.path.with_name("games.db-journal").stat().st_size
    same = Evening()
    for _ in range(12):
        same.turn("left")
    same.edit("credit", same.game.claims[0], "Ben")
    with closing(Saver(store)) as saver:
        after = Evening(saver=saver, table=same.table)
        assert (after.game.steps, after.state.tally.deck) == (same.game.steps, len(same.deck))
        after.edit("undo")
    assert store.latest().game.scores["Ann"] == 12


# The disk is slow, and the child is killed as the fifth point is shown. It allows for a busy computer.
KILLED_AS_IT_SHOWS = """
import os, signal, sys, time
from pathlib import Path
from setsight.match import saver
from setsight.match.store import GameStore
from harness.evening import Evening

class SlowStore(GameStore):
    def save(self, log):
        time.sleep(0.05)
        super().save(log)

class Killer:
    def show(self, state):
        if state.scores["Ann"] == 5:
            os.kill(os.getpid(), signal.SIGKILL)

saver.PATIENCE_SECONDS = 60
evening = Evening(saver=saver.Saver(SlowStore(Path(sys.argv[1]))))
evening.session.attach(Killer())
evening.play_out()
"""


@pytest.mark.slow
def test_a_kill_loses_nothing_that_was_shown(store):
    child = subprocess.run([sys.executable, "-c", KILLED_AS_IT_SHOWS, store.path], cwd=ROOT, check=False)
    assert (child.returncode, store.latest().game.scores["Ann"]) == (-9, 5)
