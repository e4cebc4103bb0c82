"""Reads the file of `teach --labels`, in which a person or a script names a few cards."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from setsight.errors import DatasetError
from setsight.files import read_text
from setsight.game.words import STANDARD_WORDS
from setsight.vision.load import SUFFIXES

_SUFFIX = "|".join(map(re.escape, sorted(SUFFIXES)))
_LINE = re.compile(rf"""["']?(.+?(?:{_SUFFIX}))["']?[\s,;:]+(.*)""", re.IGNORECASE)
_NUMBER = re.compile(r"\d*\.?\d+")
_HEADER = re.compile(r"\W*(file|picture|photo|image|frame)(name)?\W[^.\d]*", re.IGNORECASE)
_EXAMPLE = "write a picture, the card's place in it and four words, like: photo1.jpg 3 2 light-blue striped heart"


@dataclass(frozen=True)
class Entry:
    where: str
    """For messages, such as "line 3"."""
    picture: str
    spot: int | tuple[float, float]
    """The card's place in reading order, from 1, or a point on it."""
    label: str


class _LabelledPicture(BaseModel):
    file: str
    cards: list[tuple[float, float, str]]


def read_label_file(path: Path) -> list[Entry]:
    text = read_text(path, "labels", DatasetError)
    entries = _from_json(text, path) if text.lstrip().startswith(("[", "{")) else _from_lines(text, path)
    if not entries:
        raise DatasetError(f"no labels: {_EXAMPLE}", path)
    return entries


def _from_lines(text: str, path: Path) -> list[Entry]:
    entries: list[Entry] = []
    for number, line in enumerate(text.splitlines(), 1):
        line = re.sub(r"\s#\s.*", "", " ".join(line.split()).translate({0x201C: '"', 0x201D: '"'}))
        if not line.strip(',;" ') or line.startswith("#") or (not entries and _HEADER.fullmatch(line)):
            continue
        if (entry := _entry(f"line {number}", line)) is None:
            raise DatasetError(f"line {number} cannot be read ({line[:80]}): {_EXAMPLE}", path)
        entries.append(entry)
    return entries


def _entry(where: str, line: str) -> Entry | None:
    """The label is the last words, so what is left before it tells a place from a point."""
    if not (found := _LINE.fullmatch(line)):
        return None
    rest = found[2] if ";" not in found[2] else re.sub(r"(?<=\d),(?=\d)", ".", found[2])
    words = re.findall(r"""[^\s,;:#"()]+""", rest)
    for count in (1, 2):
        spot, label = words[:count], " ".join(words[count:])
        if all(map(_NUMBER.fullmatch, spot)) and _is_label(label):
            if count == 2:
                return Entry(where, found[1], (float(spot[0]), float(spot[1])), label)
            if spot[0].isdecimal():
                return Entry(where, found[1], int(spot[0]), label)
    return None


def _is_label(text: str) -> bool:
    try:
        STANDARD_WORDS.parse(text)
    except ValueError:
        return is_not_a_card(text)
    return True


def is_not_a_card(text: str) -> bool:
    return re.fullmatch(r"\W*not\W*a\W*card\W*", text.lower()) is not None


def _from_json(text: str, path: Path) -> list[Entry]:
    try:
        pictures = TypeAdapter(list[_LabelledPicture]).validate_python(json.loads(text))
    except (ValueError, RecursionError) as error:
        example = '[{"file": "photo1.jpg", "cards": [[0.31, 0.52, "2 blue striped heart"]]}]'
        where = f"line {error.lineno} is " if isinstance(error, json.JSONDecodeError) else ""
        raise DatasetError(f"{where}not JSON of this form: {example}", path) from error
    return [
        Entry(f"card {number} of {picture.file}", picture.file, (x, y), label)
        for picture in pictures
        for number, (x, y, label) in enumerate(picture.cards, 1)
    ]
