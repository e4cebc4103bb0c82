"""What the first release offered to programs. A test here may gain a line, but never lose one."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import pytest
import typer.main

from setsight.cli import app
from setsight.config.settings import Settings, WebSettings
from setsight.game import DECK
from setsight.sim.phone.app import App
from setsight.sim.phone.draw import Painter
from setsight.sources.frame import Frame
from setsight.table.session import Session
from setsight.web.view import open_web_view
from tests.helpers import setsight_process, write_dataset
from tests.panel.tables import HINT
from tests.table.test_refereed_tables import A_SET, taking
from tests.web.review.reviewing import THIRD_OF_A_DECK, Reviewing
from tests.web.served import ask

HERE = Path(__file__).parent
CARD = "number color fill shape confidence sure selected corners"
READING = "width height verdict sets cards unread warnings"


def missing_keys(keys, described):
    return set(keys.split()) - described.keys()


def json_lines(*arguments):
    return [json.loads(line) for line in setsight_process(*arguments, "--json").stdout.splitlines()]


def test_a_program_that_uses_each_documented_name_runs_with_no_warning(photo, tmp_path):
    command = [sys.executable, "-W", "error::DeprecationWarning:__main__", HERE / "program.py", photo, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.stdout, result.stderr) == ("the program ran\n", "")


@pytest.mark.parametrize("line", (HERE / "flags.txt").read_text().splitlines(), ids=lambda line: line.split()[0])
def test_flags(line):
    name, *flags = line.split()
    options = typer.main.get_command(app).commands[name].params
    assert set(flags) <= {flag for option in options for flag in (*option.opts, *option.secondary_opts)}


def test_the_json_of_solve(photo):
    read, failed = json_lines("solve", photo, photo.with_name("missing.jpg"))
    assert not missing_keys(f"file {READING}", read) | missing_keys(CARD, read["cards"][0])
    assert not missing_keys("file error", failed)


def test_the_json_of_watch(tmp_path):
    for number, picture in enumerate(taking(A_SET).pictures):
        cv2.imwrite(str(tmp_path / f"{number:03}.jpg"), picture)
    board, taken, _ = json_lines("watch", "--source", tmp_path)
    assert not missing_keys(f"event frame game {READING}", board)
    assert not missing_keys("sets wrong_claims deck seconds from_start over", board["game"])
    assert not missing_keys("event frame cards valid broken reasons seconds", taken)
    assert not any(missing_keys(f"row column {CARD}", event["cards"][0]) for event in (board, taken))


def test_the_json_of_a_dry_run(tmp_path):
    game = App()
    game.start_game(1)
    for number in range(3):
        cv2.imwrite(str(tmp_path / f"{number}.png"), Painter((360, 800)).draw(game.view(2)))
    (played,) = json_lines("play", "--source", tmp_path)
    assert not missing_keys("finished sets seconds dry_run proposals", played)
    assert not missing_keys("frame file set cards", played["proposals"][0])


def test_the_json_of_evaluate_and_stats(tmp_path):
    (scores,) = json_lines("evaluate", write_dataset(tmp_path, DECK[:2]))
    assert not missing_keys("cards right sure_wrong unsure_right attributes per_card confusion mistakes", scores)
    (odds,) = json_lines("stats", "--deals", 100, "--games", 10)
    assert not missing_keys("seed fresh survival games", odds)


def test_the_routes_of_the_web_view(reader, photo, scene):
    session = Session()
    with open_web_view(Settings(web=WebSettings(port=0)), session, reader.read, threading.Event()) as view:
        session.update(lambda _: HINT)
        session.pass_on(Frame(scene.picture, 0, 0))
        port = view.address.port
        state, upload = ask(port, "/api/state").json, ask(port, "/api/photos", "POST", photo.read_bytes()).json
        assert not missing_keys("mode answer caption fault settled board lit can_hint can_next checks", state)
        assert not missing_keys("ruling game area ended stale_after tag", state)
        assert not missing_keys("id verdict headline notes board hints lit sets", upload)
        for board in (state["board"], upload["board"]):
            assert not missing_keys("width height upright things", board)
            assert not missing_keys(f"{CARD} label words look row column", board["things"][0])
        assert not missing_keys("demo largest_upload", ask(port, "/api/about").json)
        assert not missing_keys("lcd leds matrix beat paused", ask(port, "/api/demo").json)
        kept = [f"/api/photos/{upload['id']}{part}" for part in ("", "/picture", "/annotated")]
        assert {ask(port, path).status for path in ("/", "/static/app.js", "/api/picture", *kept)} == {200}
        orders = [f"POST /api/press/{button}" for button in ("hint", "next", "mode")]
        orders += [f"POST /api/mode/{mode}" for mode in ("show", "hint", "aim")]
        orders += ["PUT /api/demo/pause", "DELETE /api/demo/pause"]
        assert {ask(port, *order.split()[::-1]).status for order in orders} == {204}


def test_the_routes_of_the_review_page(tmp_path):
    page = Reviewing(tmp_path, THIRD_OF_A_DECK, until_train=False)
    try:
        described = page.ask("/api/lesson").json
        assert not missing_keys("cards words named_words longest_word unseen to_do can_undo", described)
        assert not missing_keys("id file label named doubtful", described["cards"][0])
        crop = page.crops(shape="heart")[0]
        answers = [page.ask(path) for path in ("/", "/review/review.js", "/static/base.css", f"/crops/{crop}")]
        answers += [page.name(crop), page.post("rename", attribute="shape", old="heart", new="love"), page.post("undo")]
        assert {answer.status for answer in answers} == {200}
        assert page.post("train").status in (200, 422)
    finally:
        page.close()
