"""Reads the file of `teach --labels`, in which a person or a script names a few cards."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from setsight.errors import DatasetError
from setsight.files import read_text
from setsight.vision.load import SUFFIXES

_PICTURE = rf"""["']?(?P<picture>.+?(?:{"|".join(map(re.escape, sorted(SUFFIXES)))}))["']?"""
_GAP = r"""[\s,;:#"']+"""
_POINT = rf"(?P<x>\d*[.,]\d+|\d+){_GAP}(?P<y>\d*[.,]\d+|\d+)"
_LABEL = r"""(?P<label>(?:[123]|one|two|three|not)\b.*?|[^\d\s].*?)[\s,;"']*"""
_LINE = re.compile(rf"{_PICTURE}{_GAP}(?:{_POINT}|(?P<place>\d+)){_GAP}{_LABEL}", re.IGNORECASE)
_AT_A_PLACE = re.compile(rf"{_PICTURE}{_GAP}(?P<place>\d+){_GAP}{_LABEL}", re.IGNORECASE)
_HEADER = re.compile(r"\W*(file|picture|photo|image|frame)(name)?\W[^.\d]*", re.IGNORECASE)
_EXAMPLE = "write a picture, the card's place in it and its label, like: photo1.jpg 3 2 blue striped heart"


@dataclass(frozen=True)
class Entry:
    where: str
    """For messages, such as "line 3"."""
    picture: str
    spot: int | tuple[float, float]
    """The card's place in reading order, from 1, or a point on it."""
    label: str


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
        # A label's own number can pass for a point's second one, so a place is tried first.
        at_place = _AT_A_PLACE.fullmatch(line)
        if at_place and len(re.findall(r"[^\s,;]+", at_place["label"])) <= 4:
            entries.append(Entry(f"line {number}", at_place["picture"], int(at_place["place"]), at_place["label"]))
        elif (found := _LINE.fullmatch(line)) and found["x"]:
            x, y = (float(found[axis].replace(",", ".")) for axis in "xy")
            entries.append(Entry(f"line {number}", found["picture"], (x, y), found["label"]))
        else:
            raise DatasetError(f"line {number} cannot be read: {_EXAMPLE}", path)
    return [Entry(e.where, e.picture, e.spot, re.sub('[;"]', " ", e.label)) for e in entries]


def _from_json(text: str, path: Path) -> list[Entry]:
    try:
        return [
            Entry(f"card {number} of {picture['file']}", str(picture["file"]), (float(x), float(y)), str(label))
            for picture in json.loads(text)
            for number, (x, y, label) in enumerate(picture["cards"], 1)
        ]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        example = '[{"file": "photo1.jpg", "cards": [[0.31, 0.52, "2 blue striped heart"]]}]'
        raise DatasetError(f"not JSON of this form: {example}", path) from error
