"""What the 8x8 LED matrix shows. It has one colour, so it marks cards by taking turns between pictures."""

from collections.abc import Iterable

from PIL import Image

from setsight.panel.spots import Spot, grid_size, spots
from setsight.table.board import Board
from setsight.table.state import Answer, Mode, TableState

SIDE = 8
Dots = set[tuple[int, int]]
"""The x and y of each lit LED."""


def glyph(rows: str) -> Dots:
    return {(x, y) for y, row in enumerate(rows.split()) for x, mark in enumerate(row) if mark == "#"}


_TICK = glyph("........ .......# ......## .....##. ##..##.. .####... ..##.... ........")
_PLUS_THREE = glyph("........ .....### .#.....# ###..### .#.....# .....### ........ ........")
_QUESTION = glyph("..####.. .##..##. .....##. ....##.. ...##... ...##... ........ ...##...")
_EXCLAMATION = glyph("...##... ...##... ...##... ...##... ...##... ........ ...##... ...##...")
_ELLIPSIS = glyph("........ ........ ........ ##.##.## ##.##.## ........ ........ ........")
_SMILE = glyph("........ .##..##. .##..##. ........ #......# .#....#. ..####.. ........")
_CROSS = glyph("##....## ###..### .######. ..####.. ..####.. .######. ###..### ##....##")
_FLAG = glyph("##..##.. ##..##.. ..##..## ..##..## ##..##.. ##..##.. ..##..## ..##..##")
_CORNERS = glyph("#......# ........ ........ ........ ........ ........ ........ #......#")
_VIEWFINDER = glyph("###..### #......# #......# ........ ........ #......# #......# ###..###")


def matrix_frames(state: TableState) -> tuple[Image.Image, ...]:
    """A loop of 8x8 pictures in mode "1", one to a beat. A still picture is a loop of one."""
    return tuple(map(dots_picture, _frames(state)))


def dots_picture(dots: Dots) -> Image.Image:
    picture = Image.new("1", (SIDE, SIDE))
    for dot in dots:
        picture.putpixel(dot, 255)
    return picture


def _frames(state: TableState) -> list[Dots]:
    if state.answer == Answer.FAULT:
        return [_EXCLAMATION]
    if state.mode == Mode.AIM:
        return [_VIEWFINDER] * 2 + [_as_the_camera_sees(state.board)] * 6
    if ruling := state.announced:
        return [_SMILE if ruling.valid else _CROSS]
    if state.answer == Answer.GAME_OVER:
        return [_FLAG]
    if state.answer == Answer.LOOKING:
        return [_ELLIPSIS]
    if not (layout := spots(state)):
        return [_CORNERS]
    everything = _dots(layout, layout)
    match state.answer:
        case Answer.SET | Answer.CALLED if state.lit:
            return [_dots((spot for spot in layout if spot.lit), layout)] * 4 + [everything] * 2
        case Answer.SET:
            return [_TICK] * 4 + [everything] * 4
        case Answer.NO_SET:
            return [_PLUS_THREE] * 4 + [everything] * 4
        case Answer.UNSURE:
            doubtful = _dots((spot for spot in layout if spot.doubtful), layout)
            return [_QUESTION] * 3 + [everything, everything - doubtful] * 5 + [everything]
        case _:
            return [everything]


def _dots(chosen: Iterable[Spot], layout: list[Spot]) -> Dots:
    rows, columns = grid_size(layout)
    return {(x, y) for spot in chosen for x in _span(spot.column, columns) for y in _span(spot.row, rows)}


def _span(index: int, count: int) -> range:
    """The LEDs along one side that stand for the `index`th of `count` cards. Beyond eight, neighbours share one."""
    if count > SIDE:
        return range(index * SIDE // count, index * SIDE // count + 1)
    size, gap = (2, 1) if count <= 3 else (1, 1) if count == 4 else (1, 0)
    start = (SIDE - count * (size + gap) + gap) // 2 + index * (size + gap)
    return range(start, start + size)


def _as_the_camera_sees(board: Board) -> Dots:
    def dot(total: float, extent: int) -> int:
        return min(SIDE - 1, max(0, int(SIDE * total / 4 / extent)))

    reading = board.reading
    return {
        (dot(sum(x for x, _ in quad), reading.width), dot(sum(y for _, y in quad), reading.height))
        for quad in board.quads
    }
