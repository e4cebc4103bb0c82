import json

import pytest

from harness.evening import Evening
from setsight.config.settings import Setup
from setsight.match.log import Ended, Log
from setsight.match.store import GameStore
from tests.helpers import setsight
from tests.match.test_store import altered
from tests.recordings.make import ONE_TURN

pytestmark = pytest.mark.slow


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    return GameStore(tmp_path / "games.db")


def lines(*arguments):
    result = setsight(*arguments, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    return list(map(json.loads, result.stdout.splitlines()))


def test_a_replay_is_scored_and_is_stored_only_on_request(store, a_set_taken):
    watch = ("watch", "--source", a_set_taken, "--player", "Ann@left", "--player", "Ben")
    events = lines(*watch)
    assert [event["player"] for event in events if event["event"] == "taken"] == ["Ann"]
    assert (events[-1]["game"]["scores"], store.path.exists()) == ({"Ann": 1, "Ben": 0}, False)
    assert lines(*watch, "--keep") == events
    assert [(game["id"], game["scores"], game["over"]) for game in lines("games")] == [(1, {"Ann": 1, "Ben": 0}, False)]


def test_the_history_the_recap_and_deleting(store):
    evening = Evening(Setup(players=["[bold]Ann@left", "Ben@right"]))
    turns = evening.play_out()
    store.save(evening.host.log)
    assert "won by [bold]Ann" in setsight("games").stdout
    recap = setsight("games", 1).stdout
    assert recap.count("A set by [bold]Ann") == turns and "Unseen: " in recap
    assert lines("games", 1)[0]["steps"][-1]["scores"] == {"[bold]Ann": turns, "Ben": 0}
    assert (lines("games", 1, "--delete"), lines("games")) == ([{"deleted": 1}], [])
    result = setsight("games", 1)
    assert (result.returncode, "there is no game 1" in result.stderr) == (1, True)


def test_a_damaged_store_is_named_and_the_game_goes_on(store, a_set_taken):
    store.path.write_bytes(content := b"no database" * 99)
    listing, game = setsight("games"), setsight("watch", "--source", a_set_taken, "--keep", "--panel", "none")
    assert (listing.returncode, game.returncode, "A set" in game.stdout) == (1, 0, True)
    assert all("games.db: the stored games are damaged" in result.stderr for result in (listing, game))
    assert store.path.read_bytes() == content


@pytest.mark.parametrize("panel", ["none", "terminal"])
def test_referee_mode_prints_no_word_of_the_sets(panel):
    text = setsight("watch", "--source", ONE_TURN, "--mode", "referee", "--panel", panel).stdout
    assert "Find a set" in text and not any(words in text for words in ("Set 1", "1 set", "sets among", "No set"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--player", "Ann@north"], "a seat is left"),
        (["--hint-after", "0"], "--hint-after"),
        (["--rules", "x"], "junior"),
    ],
)
def test_a_bad_option_is_misuse(options, cause):
    result = setsight("watch", "--source", ONE_TURN, *options)
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_hidden_scores_stay_hidden_while_the_game_is_on_the_table(store, run):
    evening = Evening(Setup(players=["Ann@left", "Ben@right"], hide_scores=True))
    evening.turn("left")
    store.save(log := evening.host.log)
    listed = json.loads(run("games --json").stdout)
    assert (listed["sets"], listed["scores"], listed["best_seconds"]) == (1, {}, {})
    for line in ("games", "games 1", "games 1 --json"):
        assert "Ann" not in run(line).stdout
    assert run("games 1") == (1, "", "setsight: game 1 hides its scores, so its recap opens when it is over\n")

    store.save(Log.of("a later game", log.events).plus(Ended(how="left")))
    assert "Ann" not in run("games").stdout
    assert all("Ann 1, Ben 0" in run(f"games {number}").stdout for number in (1, 2))
    store.save(log.plus(Ended(how="stopped")))
    assert "Ann 1, Ben 0" in run("games").stdout


def test_a_damaged_game_is_named_beside_the_others_and_can_be_deleted(store):
    for _ in range(2):
        (evening := Evening()).turn("left")
        store.save(evening.host.log)
    altered("UPDATE games SET summary = '' WHERE id = 2; UPDATE events SET data = '' WHERE game = 2")(store.path)
    listing = setsight("games")
    assert (listing.returncode, "Ann 1" in listing.stdout, "game 2 is damaged" in listing.stderr) == (0, True, True)
    assert lines("games", 2, "--delete") == [{"deleted": 2}] and len(lines("games")) == 1
