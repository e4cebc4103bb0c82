import shutil

import pytest
from playwright.sync_api import expect

from harness.stories import Story
from harness.web.chromium import PHONE, running
from harness.web.served import ask, eventually
from setsight.config.page_settings import settings_path
from setsight.vision.model import find_model, taught_model_path
from setsight.vision.saving import encode_jpeg


@pytest.fixture
def watch(tmp_path):
    """The command for a long replay of twelve cards in four columns."""
    story = Story()
    picture = encode_jpeg(story.pictures[story.film()], 1280, 90)
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames/000.jpg").write_bytes(picture)
    for number in range(1, 600):
        (tmp_path / f"frames/{number:03}.jpg").symlink_to("000.jpg")
    return "watch", "--source", tmp_path / "frames", "--fps", 4, "--panel", "none", "--web", "127.0.0.1:0"


def row(page, title):
    return page.locator("#settings-list li", has_text=title)


def drag(page, *points):
    box, touch = page.locator("#stage").bounding_box(), page.context.new_cdp_session(page)
    places = [[{"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}] for x, y in points]
    for kind, place in zip(("touchStart", "touchMove", "touchEnd"), [*places, []], strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": place})


def test_an_area_and_a_mode_take_effect_at_once_and_outlast_a_restart(watch, visit):
    with running(*watch) as link:
        page = visit(link, **PHONE)
        expect(page.locator("#cards li")).to_have_count(12)
        page.get_by_role("button", name="Hints only").tap()
        eventually(settings_path().exists)
        page.get_by_role("button", name="Aim camera").tap()
        page.get_by_role("button", name="Mark a play area").tap()
        expect(page.locator("#stage")).to_be_in_viewport(ratio=0.95)
        drag(page, (0.05, 0.05), (0.59, 0.95))
        expect(page.locator("#area-help")).to_contain_text("Saved")
        expect(page.locator("#cards li")).to_have_count(9)
        expect(page.locator("#checks .failed", has_text="play area")).to_contain_text("crosses 3 cards")
    with running(*watch, "--rules", "standard") as link:
        page = visit(link, **PHONE)
        expect(page.locator("#cards li")).to_have_count(9)
        expect(page.get_by_role("button", name="Hints only")).to_have_attribute("aria-pressed", "true")
        page.get_by_role("button", name="Settings").tap()
        expect(row(page, "Play area")).to_contain_text("Set here")
        expect(row(page, "Cards")).to_contain_text("Set on the command line")
        expect(row(page, "Cards").locator("select")).to_be_disabled()
        page.get_by_label("Reset: Play area").tap()
        expect(row(page, "Play area")).to_contain_text("The default")
        expect(page.locator("#cards li")).to_have_count(12)


def test_the_mode_to_start_in_leaves_the_running_game_alone(watch, visit):
    with running(*watch) as link:
        page = visit(link, **PHONE)
        page.get_by_role("button", name="Hints only").tap()
        eventually(settings_path().exists)
        page.get_by_role("button", name="Settings").tap()
        page.get_by_label("Reset: Mode to start in").tap()
        expect(row(page, "Mode to start in")).to_contain_text("The default")
        row(page, "Mode to start in").locator("select").select_option("Show sets")
        expect(row(page, "Mode to start in")).to_contain_text("Set here")
        page.reload()
        expect(page.get_by_role("button", name="Hints only")).to_have_attribute("aria-pressed", "true")


def test_a_damaged_file_is_named_and_a_taught_model_can_be_chosen(watch, visit, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for path in (settings_path(), taught_model_path("mine")):
        path.parent.mkdir(parents=True)
    settings_path().write_text("{")
    shutil.copy(find_model("table"), taught_model_path("mine"))
    with running(*watch) as link:
        page = visit(link, **PHONE)
        page.on("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Settings").tap()
        expect(page.locator("#settings-error")).to_contain_text("page-settings.json is damaged")
        expect(row(page, "Model").locator("option")).to_have_text(["mine", "table"])
        page.get_by_label("Model").select_option("mine")
        expect(row(page, "Model")).to_contain_text("Set here")
        expect(page.locator("#cards li")).to_have_count(12)


@pytest.mark.slow
def test_the_demo_obeys_a_setting_and_stores_nothing():
    with running("demo", "--web", 0, "--no-browser") as link:
        assert ask(link, "/api/settings/table.area", "PUT", '{"value": [0, 0, 0.5, 1]}').status == 202
        assert eventually(lambda: ask(link, "/api/state").json["area"] == [0, 0, 0.5, 1])
    assert not settings_path().parent.exists()
