"""Finds and reads the config file, and words its mistakes."""

import codecs
import difflib
import json
import os
import tomllib
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from setsight.config.settings import FORMAT_VERSION, Settings
from setsight.errors import ConfigError, os_cause

EXAMPLE = Path(__file__).with_name("example.toml")
SYSTEM_CONFIG = Path("/etc/setsight/config.toml")
_LARGEST = 1_000_000
_NAMED_SOURCES = ("auto", "picamera", "sim")


def find_config(given: Path | None) -> Path | None:
    """The file that applies: the one given, else the user's, else the service's."""
    if given is not None:
        return given
    usual = (platformdirs.user_config_path("setsight", appauthor=False) / "config.toml", SYSTEM_CONFIG)
    return next(filter(os.path.exists, usual), None)


def load_settings(given: Path | None) -> Settings:
    if (path := find_config(given)) is None:
        return Settings()
    values = _parse(path)
    if type(version := values.get("format")) is int and version > FORMAT_VERSION:
        raise ConfigError(f"config format {version} needs a newer setsight", path)
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        raise ConfigError("; ".join(dict.fromkeys(map(_explain, error.errors()))), path) from error
    return _with_paths_from(path.absolute().parent, settings)


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST + 1)
    except OSError as error:
        raise ConfigError(os_cause(error), path) from error
    if len(content) > _LARGEST:
        raise ConfigError("far too large to be a config file", path)
    # Windows editors add a byte order mark, and PowerShell writes UTF-16.
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return tomllib.loads("\n".join(content.decode(encoding).splitlines()) + "\n")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"line {line} is not UTF-8 text: save the file as UTF-8", path) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = 'Write each setting as key = value, with words in straight quotes: mode = "hint"'
        raise ConfigError(f"not valid TOML: {error}. {hint}", path) from error


def _explain(error: ErrorDetails) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        return f"unknown key {key}{_suggestion(key)}"
    if error["type"] == "model_type":
        return f"{key} must be a section: write [{key}] on a line of its own"
    if key == "table.area" and error["type"] != "value_error":
        return "table.area must be four numbers from 0 to 1: [left, top, right, bottom]"
    problem = error["msg"].removeprefix("Value error, ").replace("Input should", "must").replace("'", '"')
    if isinstance(error["input"], dict) and key == "panel":
        return error["msg"].removeprefix("Value error, ")
    return f"{key} = {json.dumps(error['input'], default=str, ensure_ascii=False)}: {problem}"


def _suggestion(key: str) -> str:
    """The key that was meant: the same one in another section, or one spelt alike."""
    known = _keys(Settings)
    name = key.lower().rpartition(".")[2]
    misplaced = [other for other in known if other.rpartition(".")[2] == name]
    close = difflib.get_close_matches(key.lower(), misplaced or known, 1, 0 if misplaced else 0.75)
    return f" (did you mean {close[0]}?)" if close else ""


def _keys(section: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append(prefix + name)
        if isinstance(field.default, BaseModel):
            keys += _keys(type(field.default), f"{prefix}{name}.")
    return keys


def _with_paths_from(folder: Path, settings: Settings) -> Settings:
    """A path in the file starts at the file's folder, wherever the command is run."""

    def anchored(path: str) -> str:
        return str(folder / os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on an unknown user)

    model, source = settings.model, settings.camera.source
    if Path(model).suffix or Path(model).name != model:
        model = anchored(model)
    if source.lower() not in _NAMED_SOURCES and not source.isdecimal() and "://" not in source:
        source = anchored(source)
    return settings.model_copy(update={"model": model, "camera": settings.camera.model_copy(update={"source": source})})
