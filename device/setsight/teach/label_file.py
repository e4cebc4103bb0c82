"""Reads the file of `teach --labels`, in which a person or a script names a few cards."""

import csv
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import product, takewhile
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from setsight.errors import DatasetError
from setsight.files import read_text
from setsight.game.card import NUMBER_WORDS
from setsight.game.words import STANDARD_WORDS
from setsight.vision.load import SUFFIXES

_SUFFIX = "|".join(map(re.escape, sorted(SUFFIXES)))
_LINE = re.compile(rf"""["']?(.+?(?:{_SUFFIX}))["']?[\s,;:|]+(.*)""", re.IGNORECASE)
_NUMBER = re.compile(r"\d*\.?\d+(?:[Ee][+-]?\d{1,2})?")
_PICTURE = re.compile(rf"(?:{_SUFFIX})\b", re.IGNORECASE)
_COMMENT = re.compile(r"#|\W*sep=.\W*$")
_SEPARATORS = "\t;,|"
_TITLES = {
    "picture": "(file|picture|photo|image|frame)s?(name|file|path)?",
    "place": "place|position|spot|card(number|no)",
    "number": "number|count",
    "color": "colou?r",
    "fill": "fill|shading",
    "shape": "shape|symbol",
    **{title: title for title in ("x", "y", "card", "index", "label")},
}
# The columns that can tell where a card is, and what it is, best first. "index" may only count the rows.
_SPOTS = (("x", "y"), ("place",), ("card",), ("number",), ("index",))
_LABELS = (("label",), ("number", "color", "fill", "shape"), ("card",))
_EXAMPLE = "write a picture, the card's place in it and four words, like: photo1.jpg 3 2 light-blue striped heart"


@dataclass(frozen=True)
class Entry:
    where: str
    """For messages, such as "line 3"."""
    picture: str
    spot: int | tuple[float, float]
    """The card's place in reading order, from 1, or a point on it."""
    label: str


@dataclass(frozen=True)
class _Header:
    separator: str
    columns: dict[str, int]
    """By the keys of _TITLES."""

    def entry(self, where: str, line: str) -> Entry | None:
        cells = _cells(line, self.separator)
        row = {role: cells[column] if column < len(cells) else "" for role, column in self.columns.items()}
        if not _PICTURE.search(row["picture"]):
            return None
        for spot, label in product(_SPOTS, _LABELS):
            if {*spot, *label} <= row.keys() and set(spot).isdisjoint(label):
                # In a column of its own, "light blue" is one word.
                plain = (_plain(row[role]) for role in (*spot, *label))
                words = [cell if _is_label(cell) else cell.replace(" ", "-") for cell in plain]
                # A point under "place" pushes its second number into the label, and the shape out of it.
                pushed = words[len(spot)].isdecimal() and words[len(spot)] not in NUMBER_WORDS
                if not pushed and (entry := _spot_and_label(where, row["picture"], " ".join(words))):
                    return entry
        return None


class _LabelledPicture(BaseModel):
    file: Annotated[str, Field(min_length=1)]
    cards: list[tuple[float, float, str]]


def read_label_file(path: Path) -> list[Entry]:
    text = read_text(path, "labels", DatasetError)
    entries = _from_json(text, path) if text.lstrip().startswith(("[", "{")) else _from_lines(text, path)
    if not entries:
        raise DatasetError(f"no labels: {_EXAMPLE}", path)
    return entries


def _from_lines(text: str, path: Path) -> list[Entry]:
    lines = list(enumerate(text.translate({0x201C: '"', 0x201D: '"'}).splitlines(), 1))
    # Above the first picture there may be a spreadsheet's `sep=` line, a title and a header.
    above = takewhile(lambda line: not _PICTURE.search(line[1]) or line[1].lstrip().startswith("#"), lines)
    headers = [(number, found) for number, line in above if (found := _header(line))]
    start, header = max(headers, key=lambda one: (len(one[1].columns), one[0]), default=(0, None))
    entries: list[Entry] = []
    for number, raw in lines[start:]:
        line = re.sub(r"\s#\s.*", "", " ".join(raw.split()))
        if not line.strip(_SEPARATORS + '" ') or _COMMENT.match(line) or (header and _header(raw) == header):
            continue
        where = f"line {number}"
        in_columns = header and header.entry(where, raw)
        if not (entry := in_columns or _entry(where, line) or _entry_by_content(where, raw)):
            raise DatasetError(f"{where} cannot be read ({line[:80]}): {_EXAMPLE}", path)
        entries.append(entry)
    return entries


def _header(line: str) -> _Header | None:
    # A comment's "#" would count as a word, and move each title one column on.
    for separator in _SEPARATORS if line.lstrip().startswith("#") else _SEPARATORS + " ":
        titles = [re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in _cells(line, separator)]
        last_first = list(enumerate(titles))[::-1]
        columns = {role: at for at, title in last_first for role in _TITLES if re.fullmatch(_TITLES[role], title)}
        # With a digit, it may be a label whose picture lacks its suffix.
        if "picture" in columns and len(titles) > 1 and not re.search(r"(?<!\w)[123]\W+\w+\W+\w+\W+\w", line):
            return _Header(separator, columns)
    return None


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return [" ".join(cell.split()) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    return []


def _entry(where: str, line: str) -> Entry | None:
    if not (found := _LINE.fullmatch(line)):
        return None
    return _spot_and_label(where, found[1], " ".join(map(_plain, found[2].split(";"))) if ";" in found[2] else found[2])


def _entry_by_content(where: str, line: str) -> Entry | None:
    """A row with no header, in which each cell shows what it is. Any other text in it is a remark."""
    for separator in _SEPARATORS:
        cells = list(map(_plain, _cells(line, separator)))
        pictures = [cell for cell in _cells(line, separator) if _PICTURE.search(cell)]
        spot, labels = list(filter(_NUMBER.fullmatch, cells)), [c for c in cells if _is_label(c) and c not in pictures]
        # Two whole numbers could be a point, or a place and something else.
        if len(pictures) == len(labels) == 1 and (len(spot) == 1 or all(float(one) < 1 for one in spot)):
            return _spot_and_label(where, pictures[0], " ".join([*spot, *labels]))
    return None


def _spot_and_label(where: str, picture: str, text: str) -> Entry | None:
    """The label is the last words, so what is left before it tells a place from a point."""
    words = re.findall(r"""[^\s,;:|#"()]+""", text)
    for count in (1, 2):
        spot, label = words[:count], " ".join(words[count:])
        if all(map(_NUMBER.fullmatch, spot)) and _is_label(label):
            if count == 2:
                return Entry(where, picture, (float(spot[0]), float(spot[1])), label)
            if (place := float(spot[0])).is_integer():
                return Entry(where, picture, int(place), label)
    return None


def _plain(cell: str) -> str:
    """A number without a spreadsheet's formatting. 1,410 and 1.410 are thousands, since no card lies at 1.41."""
    number = re.sub(r"^([1-9])[., ](?=\d{3}(?![\dEe]))", r"\1", normalize("NFKC", cell).strip()).replace(",", ".")
    return re.sub(r"\.0+$", "", number) if _NUMBER.fullmatch(number) else cell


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
        raise DatasetError(f"{_where_in_json(error)}not JSON of this form: {example}", path) from error
    return [
        Entry(f"card {number} of {picture.file}", picture.file, (x, y), label)
        for picture in pictures
        for number, (x, y, label) in enumerate(picture.cards, 1)
    ]


def _where_in_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno} is "
    if isinstance(error, ValidationError) and (place := error.errors()[0]["loc"]):
        key = f'the "{place[1]}" of ' if len(place) > 1 else ""
        return f"{key}picture {int(place[0]) + 1} is "
    return ""
