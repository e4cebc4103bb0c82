import tomllib
from pathlib import Path

import pytest

from harness.virtual_phone import VirtualPhone
from setsight.errors import ConfigError
from setsight.phone.buttons import button_at, find_button
from setsight.phone.profile import SHIPPED, known_profiles, load_profile, save_profile
from setsight.phone.profile_editor import ProfileEditor
from setsight.phone.window import Window
from setsight.sim.phone.app import PACKAGE, App
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter
from setsight.sim.phone.view import View


@pytest.mark.parametrize("size", [(308, 480), (540, 1200), (1080, 1920), (800, 1280)])
def test_each_button_is_found_on_its_own_screen_alone(size):
    profile, app = known_profiles()[PACKAGE], App(conditions=Conditions(screen_size=size))
    menu = app.view(0)
    app.start_game(0)
    pressed = {}
    for view in (menu, app.view(1), View("end")):
        points = (find_button(Painter(size).draw(view), button) for button in (profile.start, profile.restart))
        pressed[view.screen] = [point and app.layout.button_at(view.screen, *point) for point in points]
    assert pressed == {"menu": ["FIND ALL", None], "board": [None, None], "end": [None, "RESTART"]}


def test_the_second_button_is_not_taken_for_a_hidden_first():
    picture = Painter((540, 1200)).draw(App().view(0))
    picture[640:720] = picture[0, 0]
    assert find_button(picture, known_profiles()[PACKAGE].start) is None


def test_the_users_profile_replaces_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.setattr("setsight.phone.profile.user_folder", lambda: tmp_path)
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles/Mine.TOML").write_text(f'package = "{PACKAGE}"\r\ntap_gap_ms = 60', "utf-16")
    (tmp_path / "profiles/._Mine.toml").write_bytes(b"\xff")
    assert known_profiles()[PACKAGE].tap_gap_ms == 60


@pytest.mark.slow
@pytest.mark.parametrize("size", [(540, 1200), (720, 1600), (1080, 2400)])
def test_a_button_that_was_pointed_out_is_found_by_its_words_at_another_size(size):
    app = App()
    button = button_at(Painter((1080, 2400)).draw(app.view(0)), (0.5, 0.57))
    assert app.layout.button_at("menu", *find_button(Painter(size).draw(app.view(0)), button)) == "FIND ALL"
    assert find_button(Painter(size).draw(View("end")), button) is None


def test_saving_keeps_every_value_and_the_text_that_was_written_by_hand(tmp_path, monkeypatch):
    monkeypatch.setattr("setsight.phone.profile.user_folder", lambda: tmp_path)
    (tmp_path / "profiles").mkdir()
    (mine := tmp_path / "profiles/mine.toml").write_bytes(by_hand := (SHIPPED / "find-a-set.toml").read_bytes())
    for changes in ({"continue_": load_profile(mine).start}, {"clear_table": True}):
        changed = load_profile(mine).model_copy(update={"format": 2, **changes})
        assert (save_profile(changed), load_profile(mine)) == (mine, changed)
    assert (tmp_path / "profiles/mine.toml.bak").read_bytes() == by_hand


@pytest.mark.parametrize("name", ["profile.toml", "34fcdbe/profile.toml"])
def test_a_released_profile_is_saved_whole_and_private_and_replaces_no_earlier_copy(name, tmp_path, monkeypatch):
    monkeypatch.setattr("setsight.phone.profile.user_folder", lambda: tmp_path)
    (folder := tmp_path / "profiles").mkdir()
    released = (Path(__file__).parents[1] / "release/stored" / name).read_text() + "# A remark\n"
    (folder / "mine.toml").write_text(released)
    (folder / "mine.toml.bak").write_text("# An earlier remark")
    saved = save_profile(before := load_profile(folder / "mine.toml"))
    assert load_profile(saved) == before.model_copy(update={"format": 2})
    assert tomllib.loads(saved.read_text())["format"] == 2 and saved.stat().st_mode & 0o777 == 0o600
    copies = {path.name: path.read_text() for path in folder.glob("*.bak")}
    assert copies == {"mine.toml.bak": "# An earlier remark", "mine.toml.2.bak": released}


def test_a_value_that_is_edited_by_hand_while_the_page_is_open_stays(tmp_path, monkeypatch):
    monkeypatch.setattr("setsight.phone.profile.user_folder", lambda: tmp_path)
    editor, profile = ProfileEditor(window := Window(VirtualPhone())), known_profiles()[PACKAGE]
    editor.change(profile, {"clear_table": True})
    (path := editor.saved_in).write_text(path.read_text().replace("tap_gap_ms = 24", "tap_gap_ms = 75"))
    editor.change(profile, {"clear_table": False})
    assert window.take_offer().tap_gap_ms == 75
    assert (load_profile(path).tap_gap_ms, load_profile(path).clear_table) == (75, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tap_gap_ms = 24", "tap_gap = 24", r"unknown key tap_gap \(did you mean tap_gap_ms\?\)"),
        ("tap_gap_ms = 24", "tap_gap_ms = 0.024", "tap_gap_ms = 0.024: must be greater than or equal to 1"),
        ('package = "com.nelis.set"', "", "package is missing"),
        ('"com.nelis.set"', '"Find a set!"', "must be a package name"),
        ("[0.01, 0.935, 0.24, 1.0]", "[3, 449, 74, 480]", "restart.box must be four numbers from 0 to 1"),
        ('color = "#272727"\nfirst', 'colour = "#272727"\nfirst', r"did you mean start.color\?"),
        ('"#272727"\nfirst', '"grey"\nfirst', "must be written like"),
        ("format = 1", "format = 3", "profile format 3 needs a newer setsight"),
        ('color = "#272727"\nfirst', "first", "needs a color, or the label"),
        ('color = "#272727"\nfirst', 'label = "FIND ALL"\nfirst', "is not a picture of a button"),
        ('color = "#272727"\nfirst', 'label = "é"\nfirst', "is not a picture of a button"),
        ("[0.01, 0.935, 0.24, 1.0]", "[0, 0, 1e-320, 1]", "right beyond left"),
        ("[start]", "[start", "not valid TOML"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, message):
    (tmp_path / "app.toml").write_text((SHIPPED / "find-a-set.toml").read_text().replace(old, new))
    with pytest.raises(ConfigError, match=message):
        load_profile(tmp_path / "app.toml")
