import io
import json
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import pytest
import typer.main

from setsight import find_sets
from setsight.cli import app
from setsight.vision.saving import save_picture
from tests.helpers import NO_SET, modules_loaded_by, scene_of, setsight, setsight_process

pytestmark = pytest.mark.slow


def test_json_follows_the_contract(photo, scene):
    result = setsight_process("solve", "--json", photo)
    line = json.loads(result.stdout)
    assert (result.returncode, result.stderr) == (0, "")
    assert (line["file"], line["width"], line["height"], line["verdict"]) == (str(photo), 1280, 720, "sets")
    assert line["sets"] == [list(found) for found in find_sets(drawn.card for drawn in scene.cards)]
    for card, drawn in zip(line["cards"], scene.cards, strict=True):
        assert "{number} {color} {fill} {shape}".format(**card) == str(drawn.card)
        assert (card["sure"], card["selected"], len(card["corners"])) == (True, False, 4)
        assert 0.9 < card["confidence"] <= 1


def test_the_table_lists_each_card_and_keeps_the_file_name_as_text(photo, scene):
    odd = photo.rename(photo.with_name("[red]:smile: ü\x1b[2J.jpg"))
    output = setsight("solve", odd.name, cwd=odd.parent).stdout
    assert output.startswith("[red]:smile: ü\\x1b[2J.jpg\n")
    assert all(str(drawn.card) in output for drawn in scene.cards)
    assert "among 12 cards" in output


def test_a_terminal_without_unicode_still_gets_the_answer(photo):
    result = setsight_process(
        "solve", photo.rename(photo.with_name("桌.jpg")), env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert "among 12 cards" in result.stdout


def test_bad_files_are_named_and_the_rest_are_read(photo, tmp_path):
    (tmp_path / "empty.png").touch()
    (tmp_path / "bare").mkdir()
    result = setsight("solve", "--json", "missing.jpg", "bare", ".", cwd=tmp_path)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 1
    assert [(line["file"], line.get("error")) for line in lines] == [
        ("missing.jpg", "no such file or directory"),
        ("bare", "no pictures in this folder"),
        ("empty.png", "not a picture: the file is empty"),
        ("table.jpg", None),
    ]
    assert result.stderr.splitlines() == [f"setsight: {line['file']}: {line['error']}" for line in lines[:3]]


def test_a_mended_jpeg_warns_on_stderr_and_succeeds(photo):
    photo.write_bytes(photo.read_bytes()[:-5])
    result = setsight("solve", "--json", photo)
    assert result.returncode == 0
    assert "table.jpg: warning" in result.stderr


def test_a_broken_model_is_one_line(photo):
    result = setsight("solve", photo, "--model", photo)
    assert (result.returncode, result.stderr) == (1, f"setsight: {photo}: not an ONNX model, or a damaged one\n")


def test_out_saves_one_file_or_fills_a_folder(photo, tmp_path):
    twin = shutil.copy(photo, tmp_path / "table.png")
    assert setsight("solve", photo, "--out", tmp_path / "one.PNG").returncode == 0
    assert cv2.imread(str(tmp_path / "one.PNG")).shape[1] == 1600
    assert setsight("solve", photo, twin, "--out", tmp_path / "new").returncode == 0
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["table-sets-2.jpg", "table-sets.jpg"]


@pytest.mark.parametrize("arguments", [["--out", "./table.jpg"], ["--out", "a.txt"], ["table.jpg", "--out", "a.jpg"]])
def test_a_misused_out_writes_nothing(arguments, photo, tmp_path):
    before = photo.read_bytes()
    assert setsight("solve", "table.jpg", *arguments, cwd=tmp_path).returncode == 2
    assert list(tmp_path.iterdir()) == [photo]
    assert photo.read_bytes() == before


def test_out_never_replaces_a_photo(photo, tmp_path):
    others = [Path(shutil.copy(photo, tmp_path / name)) for name in ("other.jpg", "table-sets.jpg")]
    assert setsight("solve", "--out", others[0], photo).returncode == 2
    assert setsight("demo", "--out", others[0]).returncode == 1
    assert setsight("solve", photo, "--out", tmp_path).returncode == 0
    assert {other.read_bytes() for other in others} == {photo.read_bytes()}


@pytest.mark.parametrize("out", [".", "a.png", "a.webp"])
def test_its_own_results_are_replaced_and_not_read(out, photo, tmp_path):
    for _ in range(2):
        result = setsight("solve", ".", "--json", "--out", out, cwd=tmp_path)
        assert (result.returncode, len(result.stdout.splitlines())) == (0, 1)
    assert len(list(tmp_path.iterdir())) == 2


def test_an_unwritable_out_still_gives_the_reading(photo):
    result = setsight("solve", photo, "--out", photo / "a.jpg")
    assert result.returncode == 1
    assert "among 12 cards" in result.stdout
    assert "table.jpg is not a folder" in result.stderr


def test_the_demo_reads_a_drawn_table(tmp_path):
    result = setsight("demo", "--out", "demo.jpg", cwd=tmp_path)
    assert "among 12 cards" in result.stdout
    assert cv2.imread(str(tmp_path / "demo.jpg")).shape[1] == 1600


def test_json_loads_only_what_reading_needs(photo):
    loaded = modules_loaded_by("solve", "--json", photo)
    others = ("table", "panel", "web", "phone", "sim", "dataset", "config", "vision.annotate")
    assert "cv2" in loaded
    assert not loaded & {"rich", "starlette", *(f"setsight.{name}" for name in others)}


def test_an_unsure_card_says_why_in_the_table_and_the_json(tmp_path):
    cv2.imwrite(str(twice := tmp_path / "twice.jpg"), scene_of([*NO_SET[:11], NO_SET[0]]).picture)
    output = setsight("solve", twice).stdout
    assert ("unsure: duplicate" in output, "appears twice" in output, "glare" in output) == (True, True, False)
    cards = json.loads(setsight("solve", "--json", twice).stdout)["cards"]
    assert {(card["sure"], *card["doubts"]) for card in cards} == {(True,), (False, "duplicate")}


def test_debug_saves_each_stage_and_a_report(photo, tmp_path):
    twin = shutil.copy(photo, tmp_path / "table.png")
    (folder := tmp_path / "debug/table-debug").mkdir(parents=True)
    save_picture(cv2.imread(str(photo)), folder / "42-of-an-earlier-run.jpg")
    own = Path(shutil.copy(photo, folder / "43-mine.jpg"))
    result = setsight("solve", "--json", photo, twin, "--debug", tmp_path / "debug")
    assert sorted(path.name for path in folder.parent.iterdir()) == ["table-debug", "table-debug-2"]
    stages = [path.stem[3:] for path in sorted(folder.glob("[0-9]*"))]
    assert stages == ["input", "located", "outlines", "classified", "result", "mine"]
    assert own.read_bytes() == photo.read_bytes()
    report, line = json.loads((folder / "setsight-report.json").read_text()), json.loads(result.stdout.splitlines()[0])
    assert (report["format"], report["model"], report["cards"]) == (1, "automatic", line["cards"])


def test_an_unwritable_debug_folder_still_gives_the_reading(photo):
    result = setsight("solve", photo, "--debug", photo)
    assert (result.returncode, "among 12 cards" in result.stdout, "cannot write" in result.stderr) == (1, True, True)


def test_verbose_logs_each_stage_on_stderr_alone(photo):
    quiet, verbose = (setsight_process("solve", "--json", photo, *flags) for flags in ((), ("-v",)))
    assert (quiet.stderr, verbose.stdout) == ("", quiet.stdout)
    assert "setsight.vision.stages: located" in verbose.stderr


def test_every_command_takes_verbose():
    assert all(any("-v" in option.opts for option in c.params) for c in typer.main.get_command(app).commands.values())
    assert setsight_process("reach", "-v", -3, 1, 4).stdout == "1 - 4 = -3\n"


def test_a_dash_reads_stdin(run, photo, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(photo.read_bytes())))
    status, stdout, _ = run("solve - table.jpg --json --out results")
    piped, named = map(json.loads, stdout.splitlines())
    assert (status, piped) == (0, named | {"file": "-"})
    assert (tmp_path / "results/stdin-sets.jpg").exists()
    assert run("solve -") == (1, "", "setsight: -: not a picture: the file is empty\n")
    assert run("solve - -").status == 2


def test_it_does_not_wait_for_a_picture_to_be_typed(run, monkeypatch):
    with ExitStack() as opened:
        _, terminal = (opened.enter_context(os.fdopen(end)) for end in os.openpty())
        monkeypatch.setattr("sys.stdin", terminal)
        assert "nothing is piped in" in run("solve -").stderr


def test_out_never_replaces_the_photo_on_stdin(photo):
    with photo.open("rb") as stdin:
        assert "overwrite the picture being read" in setsight_process("solve", "-", "--out", photo, stdin=stdin).stderr


@pytest.mark.parametrize("suffix", ["mp4", "mov", "avi", "mkv", "ts", "mpg", "wmv"])
def test_a_video_is_pointed_to_watch(run, tmp_path, suffix):
    codec = cv2.VideoWriter.fourcc(*("mpg2" if suffix in ("ts", "mpg") else "mp4v"))
    video = cv2.VideoWriter(str(tmp_path / f"game.{suffix}"), codec, 25, (64, 48))
    video.write(np.zeros((48, 64, 3), np.uint8))
    video.release()
    status, _, stderr = run(f"solve game.{suffix}")
    assert (status, "a video: follow it with `setsight watch --source" in stderr) == (1, True)
