import re
import tomllib

import pytest
from pydantic import BaseModel

from setsight.config import load
from setsight.config.load import EXAMPLE, load_settings
from setsight.config.settings import Settings
from setsight.errors import ConfigError


def loaded(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "config.toml"
    path.write_bytes(text.encode(encoding))
    return load_settings(path)


def test_the_example_gives_every_setting_its_default():
    def same_keys(values, section):
        assert set(values) == set(type(section).model_fields)
        for key, value in values.items():
            if isinstance(getattr(section, key), BaseModel):
                same_keys(value, getattr(section, key))

    assert load_settings(EXAMPLE) == Settings()
    same_keys(tomllib.loads(EXAMPLE.read_text()), Settings())


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[camera]\nsorce = 'sim'", "unknown key camera.sorce (did you mean camera.source?)"),
        ("full_deal = 9", "unknown key full_deal (did you mean table.full_deal?)"),
        ("[game]\nplayers = ['Ann@north']", 'game.players = "Ann@north": a seat is left'),
        ("[game]\nplayers = 'Ann'", 'game.players = "Ann": must be a list'),
        ("[game]\nkeep = 'some'", 'game.keep = "some": must be true, false or "auto"'),
        ("[game]\nhint_after = '1,5'", 'game.hint_after = "1,5": must be a valid number'),
        ("[game]\nhint_after = true", "game.hint_after = true: must be a valid number"),
        ("[game]\nhint_after = '0'", "must be greater than or equal to 1"),
        ("[game]\npenalty = 2", "game.penalty = 2: must be a valid boolean"),
        ("[web]\nport = 80.5", "web.port = 80.5: must be a valid integer"),
        ("[panel.buzzer]\nenabled = true\npin = 22", "panel.buzzer.pin"),
        ("[lcd]\ndc = 4", "unknown key lcd (did you mean panel.lcd?)"),
        ("[table]\nplayers = 'north'", 'table.players = "north": must be "bottom", "top", "left" or "right"'),
        ("[camera]\nfps = 0", "camera.fps = 0: must be greater than or equal to 0.2"),
        ("[camera]\nfps = nan", "camera.fps = NaN"),
        ("[panel.leds]\ngreen = 40", "panel.leds.green = 40: must be a BCM pin number"),
        ("[panel.leds]\ngreen = true", "panel.leds.green = true: must be a BCM pin number"),
        ("[panel.lcd]\ndc = false", "panel.lcd.dc = false: must be a BCM pin number"),
        ("[panel.leds]\nred = 5", "pin 5 is used twice: by panel.leds.red and by panel.buttons.hint"),
        ("[panel.leds]\nred = 8", "pin 8 is used twice: by the LCD's SPI port 0 and by panel.leds.red"),
        ("[table]\narea = [0, 0, 640, 480]", "table.area must be four numbers from 0 to 1"),
        ("[table]\narea = [0.9, 0, 0.1, 1]", "with right beyond left"),
        ("[panel.lcd]\nspi_mhz = true", "panel.lcd.spi_mhz"),
        ("[panel.buttons]\npower_off_seconds = 0.05", "any press would shut the Pi down"),
        ("camera = 'picamera'", "camera must be a section"),
        ("\n[panel]\nmode = hint", "line 3"),
        ("format = 2\nnew = 1", "format 2 needs a newer setsight"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    with pytest.raises(ConfigError) as caught:
        loaded(tmp_path, text)
    assert str(caught.value).count(complaint) == 1
    assert "config.toml" in str(caught.value)


def test_every_value_may_be_quoted_and_a_choice_may_have_capitals(tmp_path):
    text = re.sub(r"(?m)^(\w+) = ([\w.]+)$", lambda line: f'{line[1]} = "{line[2].title()} "', EXAMPLE.read_text())
    text = re.sub(r'(?m)^(players|rules|opponent|keep|kind|mode) = ("\w+")', lambda m: f"{m[1]} = {m[2].upper()}", text)
    assert 'hint_after = "45 "' in text and 'mode = "SHOW"' in text
    assert loaded(tmp_path, text) == Settings()


@pytest.mark.parametrize(
    ("section", "written", "meant"),
    [
        ("panel", "mode = 'REFEREE'", "mode = 'referee'"),
        ("game", "hint_after = '30'", "hint_after = 30"),
        ("game", "keep = 'No'\npenalty = 1", "keep = false\npenalty = true"),
        ("panel.leds", "green = 'False'\nred = '4'", "green = false\nred = 4"),
        ("table", "area = ['0.1', 0, 1, '1']", "area = [0.1, 0, 1, 1]"),
        ("web", "port = 8200.0", "port = 8200"),
    ],
)
def test_a_value_whose_meaning_is_plain_is_taken(tmp_path, section, written, meant):
    assert loaded(tmp_path, f"[{section}]\n{written}") == loaded(tmp_path, f"[{section}]\n{meant}") != Settings()


def test_a_no_break_space_counts_as_a_space_except_in_text(tmp_path):
    settings = loaded(tmp_path, 'model\xa0=\xa0"my\xa0deck.onnx"\n[game]\n\xa0hint_after =\xa030\xa0# Ann\'s wish')
    assert (settings.model, settings.game.hint_after) == (str(tmp_path / "my\xa0deck.onnx"), 30)


def test_text_keeps_its_capitals(tmp_path):
    settings = loaded(tmp_path, "model = 'Hearts'\n[game]\nplayers = ['ANN', '7']")
    assert (settings.model, settings.game.names) == ("Hearts", ["ANN", "7"])


def test_a_part_left_out_frees_its_pins(tmp_path):
    text = "[panel.lcd]\nenabled = false\n[panel.leds]\ngreen = 8\nred = 5\n[panel.buttons]\nhint = false"
    pins = loaded(tmp_path, text).panel.pins
    assert (pins["panel.leds.green"], pins["panel.leds.red"]) == (8, 5)
    assert not {"panel.buttons.hint", "panel.lcd.dc"} & set(pins)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    assert loaded(tmp_path, "# café\r\n[camera]\r\nsource = 1\r\n", encoding).camera.source == "1"


def test_paths_start_at_the_file(tmp_path):
    settings = loaded(tmp_path, "model = 'mine.onnx'\n[camera]\nsource = 'frames'")
    assert (settings.model, settings.camera.source) == (str(tmp_path / "mine.onnx"), str(tmp_path / "frames"))
    assert loaded(tmp_path, "[camera]\nsource = 'rtsp://camera/1'").camera.source == "rtsp://camera/1"


def test_the_users_file_comes_before_the_services(tmp_path, monkeypatch):
    monkeypatch.setattr(load, "SYSTEM_CONFIG", tmp_path / "system.toml")
    monkeypatch.setattr(load.platformdirs, "user_config_path", lambda *_, **__: tmp_path)
    assert load_settings(None) == Settings()
    (tmp_path / "system.toml").write_text("[camera]\nfps = 3")
    assert load_settings(None).camera.fps == 3
    (tmp_path / "config.toml").write_text("[camera]\nfps = 4")
    assert load_settings(None).camera.fps == 4
    with pytest.raises(ConfigError, match="no such file"):
        load_settings(tmp_path / "typo.toml")
