import json
from unittest.mock import Mock

import pytest

import setsight
from setsight.config.settings import GameSettings, Settings
from setsight.match.store import GameStore, store_path
from setsight.table.display import Display
from tests.helpers import setsight as command
from tests.recordings.make import ONE_TURN

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("keep", ["auto", True])
def test_its_events_are_the_lines_of_watch_and_it_stores_only_on_request(keep, a_set_taken, tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    settings = Settings(game=GameSettings(players=["Ann"], keep=keep))
    lines = [json.dumps(event.to_dict()) for event in setsight.follow(a_set_taken, model="table", settings=settings)]
    assert lines == command("watch", "--source", a_set_taken, "--json", "--player", "Ann").stdout.splitlines()
    assert any('"taken"' in line for line in lines)
    assert len(GameStore(store_path()).history().summaries) == (keep is True)


def test_closing_it_early_puts_the_answer_out_and_closes_the_displays(a_set_taken):
    display = Mock(Display)
    events = setsight.follow(a_set_taken, displays=[display])
    assert next(events).to_dict()["verdict"] == "sets" and display.show.call_args.args[0].lit
    events.close()
    assert (display.show.call_args.args[0].lit, display.close.call_count) == ((), 1)


@pytest.mark.parametrize(
    ("source", "model", "cause"),
    [
        ("missing.mp4", None, "no such file"),
        ("browser", None, "only `setsight watch`"),
        (ONE_TURN, "missing", "missing"),
    ],
)
def test_bad_input_names_its_cause(source, model, cause):
    display = Mock(Display)
    with pytest.raises(setsight.SetsightError, match=cause):
        next(setsight.follow(source, model=model, displays=[display]))
    assert display.close.call_count == 1
