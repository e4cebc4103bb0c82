"""Reads a TOML file that a user wrote, and words its mistakes."""

import difflib
import json
import re
import tomllib
from inspect import isclass
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from setsight.errors import ConfigError, validation_cause
from setsight.files import load_versioned, read_text

Schema = TypeVar("Schema", bound=BaseModel)
_QUOTED = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""


def load_toml(path: Path, schema: type[Schema], newest_format: int, kind: str, example: str) -> Schema:
    """`kind` names such a file in messages, and `example` is one of its lines."""

    def validate(values: dict[str, Any]) -> Schema:
        try:
            return schema.model_validate(values)
        except ValidationError as error:
            mistakes = dict.fromkeys(_explain(mistake, schema) for mistake in error.errors())
            raise ConfigError("; ".join(mistakes), path) from error

    def read(path: Path) -> dict[str, Any]:
        return {"format": 1} | _parse(path, kind, example)

    advice = f"its format must be a number, as in format = {newest_format}"
    return load_versioned(path, kind, newest_format, validate, advice, read=read, failure=ConfigError)


def _parse(path: Path, kind: str, example: str) -> dict[str, Any]:
    # Lines pasted from a web page have no-break spaces, which TOML allows only inside quotes.
    text = re.sub(f"({_QUOTED})|\xa0", lambda found: found[1] or " ", read_text(path, kind, ConfigError))
    try:
        return tomllib.loads("\n".join(text.splitlines()) + "\n")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = f"Write each setting as key = value, with words in straight quotes: {example}"
        raise ConfigError(f"not valid TOML: {error}. {hint}", path) from error


def _explain(error: ErrorDetails, schema: type[BaseModel]) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        return f"unknown key {key}{_suggestion(key, schema)}"
    if error["type"] == "model_type":
        return f"{key} must be a section: write [{key}] on a line of its own"
    if key.endswith((".area", ".box")) and error["type"] != "value_error":
        return f"{key} must be four numbers from 0 to 1: [left, top, right, bottom]"
    if error["type"] == "missing":
        return f"{key} is missing"
    if isinstance(error["input"], dict) and key == "panel":
        return validation_cause(error)
    if (isinstance(error["input"], dict) and error["type"] == "value_error") or key.endswith(".label"):
        return f"{key} {validation_cause(error)}"
    problem = validation_cause(error).replace("'", '"')
    return f"{key} = {json.dumps(error['input'], default=str, ensure_ascii=False)}: {problem}"


def _suggestion(key: str, schema: type[BaseModel]) -> str:
    """The key that was meant: the same one in another section, or one spelt alike."""
    known = _keys(schema)
    name = key.lower().rpartition(".")[2]
    misplaced = [other for other in known if other.rpartition(".")[2] == name]
    close = difflib.get_close_matches(key.lower(), misplaced or known, 1, 0 if misplaced else 0.75)
    return f" (did you mean {close[0]}?)" if close else ""


def _keys(section: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append(key := prefix + (field.alias or name))
        for kind in (field.annotation, *get_args(field.annotation)):
            if isclass(kind) and issubclass(kind, BaseModel):
                keys += _keys(kind, f"{key}.")
    return keys
