"""Reads the file of `teach --labels`, in which a person or a script names a few cards."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from setsight.errors import DatasetError
from setsight.files import read_text
from setsight.game.card import NUMBER_WORDS
from setsight.game.words import STANDARD_WORDS
from setsight.vision.formats import SUFFIXES

_PICTURE = re.compile(rf".+?(?:{'|'.join(map(re.escape, sorted(SUFFIXES)))})", re.IGNORECASE)
_LINE = re.compile(rf"""["']?({_PICTURE.pattern})["']?[\s,;:|]+(.*)""", re.IGNORECASE)
_NUMBER = re.compile(r"\d*\.?\d+(?:[Ee][+-]?\d{1,2})?")
_SEPARATORS = "\t;,|"
_STRAIGHT_QUOTES = str.maketrans("“”", '""')
# An editor may curl a cell's quotes. Curled ones within a cell are only text.
_QUOTED_CELL = re.compile(rf'"([^"]*)"(?: +(?=[{_SEPARATORS}]))?|“([^“”"]*)” *(?=[{_SEPARATORS}]|$)')
# In the order of a plain line.
_TITLES = {
    "picture": "(file|picture|photo|image|frame)s?(name|file|path)?",
    "place": "place|position|spot|card(number|no)",
    **{title: title for title in ("index", "card", "x", "y", "label")},
    "number": "number|count",
    "color": "colou?r",
    "fill": "fill|shading|pattern",
    "shape": "shape|symbol",
}
# The columns that can tell where a card is, and what it is, best first.
_SPOTS = (("x", "y"), ("place",), ("card",))
# These may only count the symbols or the rows, so they never stand in for an empty cell.
_VAGUE_SPOTS = (("number",), ("index",))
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


class _LabelledPicture(BaseModel):
    file: Annotated[str, Field(min_length=1)]
    cards: list[tuple[float, float, str]]


def read_label_file(path: Path) -> list[Entry]:
    text = read_text(path, "labels", DatasetError)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("[", "{"))
    entries = _from_json(text, path) if is_json else _from_rows(text, path)
    if not entries:
        raise DatasetError(f"no labels: {_EXAMPLE}", path)
    return entries


def _from_rows(text: str, path: Path) -> list[Entry]:
    entries: list[Entry] = []
    columns: dict[str, int] = {}
    titles: list[DatasetError] = []
    for number, cells in _rows(text, path):
        where, line = f"line {number}", " ".join(cells).strip()
        if header := _header(cells):
            columns = header
        elif not line or re.match(r"#|\W*sep=", line):
            continue
        elif entry := _by_columns(where, cells, columns) or _in_order(where, cells):
            entries.append(entry)
        else:
            error = DatasetError(f"{where} cannot be read ({line[:80]}): {_EXAMPLE}", path)
            if columns or entries:
                raise error
            titles.append(error)
    # Only a spreadsheet with a header has a title above it.
    if titles and not columns:
        raise titles[0]
    return entries


def _rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number, and its cells. A file of plain lines has one cell a row."""
    lines = [_QUOTED_CELL.sub(r'"\1\2"', line) for line in text.splitlines()]
    # A quote in a comment would open a cell.
    lines = [line.replace('"', "") if line.lstrip().startswith("#") else line for line in lines]
    separator = _separator(lines)
    if separator == "\t" and not any(_header(line.split("\t")) for line in lines):
        lines = [re.sub("\t+", "\t", line) for line in lines]  # These tabs only line the words up.
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator or ",", skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader if separator else ([line] for line in lines):
            yield number, [" ".join(cell.translate(_STRAIGHT_QUOTES).split()) for cell in cells]
            number = (reader.line_num or number) + 1
    except csv.Error as error:
        raise DatasetError(f"line {number} cannot be read as CSV ({error}): check its quotes", path) from error


def _separator(lines: list[str]) -> str | None:
    """The one that sets a picture's name or the titles apart. csv.Sniffer is misled by a title above the header."""
    for line, separator in product(lines, _SEPARATORS):
        cells = [cell.strip('" ') for cell in line.split(separator)]
        is_row = any(map(_PICTURE.fullmatch, cells)) or len(_header(cells)) > 2
        if len(cells) > 2 and is_row and not cells[0].startswith("#"):
            return separator
    return None


def _header(cells: list[str]) -> dict[str, int]:
    """The columns by the keys of _TITLES, or nothing if the row is no header."""
    titles = [re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in (cells[0].split() if len(cells) == 1 else cells)]
    last_first = list(enumerate(titles))[::-1]
    columns = {role: at for role in _TITLES for at, title in last_first if re.fullmatch(_TITLES[role], title)}
    if len(cells) == 1:  # Plain lines have one order, and a header cannot change it.
        return columns if len(titles) > 2 and list(columns.values()) == list(range(len(titles))) else {}
    return columns if "picture" in columns and not any(map(_NUMBER.fullmatch, cells)) else {}


def _by_columns(where: str, cells: list[str], columns: dict[str, int]) -> Entry | None:
    row = {role: cells[column] if column < len(cells) else "" for role, column in columns.items()}
    if not _PICTURE.fullmatch(row.get("picture", "")):
        return None
    for label in (label for label in _LABELS if set(label) <= row.keys()):
        clear, vague = ([s for s in some if set(s) <= row.keys() - set(label)] for some in (_SPOTS, _VAGUE_SPOTS))
        for spot in (spot for spot in clear or vague[:1] if all(map(row.get, spot))):
            plain = (_plain(row[role]) for role in (*spot, *label))
            # In a column of its own, "light blue" is one word.
            words = [cell if _is_label(cell) else cell.replace(" ", "-") for cell in plain]
            if entry := _spot_and_label(where, row["picture"], " ".join(words)):
                return entry
    return None


def _in_order(where: str, cells: list[str]) -> Entry | None:
    line = "\t".join(map(_plain, cells)).strip()
    if "\t\t" in line:  # Half of a point would pass for a place.
        return None
    found = _LINE.fullmatch(re.sub(r"\s#\s.*", "", line))
    return _spot_and_label(where, found[1], found[2]) if found else None


def _spot_and_label(where: str, picture: str, text: str) -> Entry | None:
    """The label is the last words, so what is left before it tells a place from a point."""
    words = re.findall(r"""[^\s,;:|#"()]+""", text)
    for count in (1, 2):
        spot, label = words[:count], " ".join(words[count:])
        if all(map(_NUMBER.fullmatch, spot)) and _is_label(label):
            if count == 2:
                return Entry(where, picture, (float(spot[0]), float(spot[1])), label)
            # Where a word of the label is missing, a point's second number would pass for that word.
            is_a_point = len(words) > 2 and _NUMBER.fullmatch(words[1]) and words[2].lower() in NUMBER_WORDS
            if (place := float(spot[0])).is_integer() and not is_a_point:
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
