"""The referee on the LCD: a ruling, the running count, and the end of the game."""

from setsight.arrays import Pixels
from setsight.panel.canvas import PALE, WHITE, Box, fill, write
from setsight.panel.faces import seen_face
from setsight.panel.wording import final_lines, ruling_lines
from setsight.table.rulings import Ruling, Tally
from setsight.vision.symbol_pictures import Symbols

_GAP = 10
# In letters. A deck's own words can make a longer reason, which takes two lines.
_LONGEST_LINE = 32


def draw_ruling(stage: Pixels, ruling: Ruling, credit: str | None, symbols: Symbols) -> None:
    """The three cards, above what there is to say of them."""
    height, width = stage.shape[:2]
    lines = [part for line in ruling_lines(ruling) for part in _broken(line)] + ([credit] if credit else [])
    size = max(14, 29 - 3 * len(lines))
    pitch = round(1.25 * size)
    card_width = min(88, (width - 4 * _GAP) // 3)
    card_height = min(round(1.4 * card_width), height - pitch * len(lines) - 2 * _GAP)
    card_width = min(card_width, round(0.84 * card_height))
    top = (height - card_height - pitch * len(lines)) // 2
    for place, seen in enumerate(ruling.cards, -1):
        box = Box((width - card_width) // 2 + place * (card_width + _GAP), top, card_width, card_height)
        fill(stage, box, seen_face(seen, card_width, card_height, symbols))
    for number, line in enumerate(lines):
        write(stage, Box(4, top + card_height + 4 + number * pitch, width - 8, pitch), line, WHITE, size)


def _broken(line: str) -> list[str]:
    return line.split(", ", 1) if len(line) > _LONGEST_LINE else [line]


def draw_final_count(stage: Pixels, tally: Tally) -> None:
    height, width = stage.shape[:2]
    first, *rest = final_lines(tally)
    top = (height - 64 - 30 * len(rest)) // 2
    write(stage, Box(6, top, width - 12, 60), first, WHITE, 52)
    for number, line in enumerate(rest):
        write(stage, Box(6, top + 64 + 30 * number, width - 12, 30), line, PALE, 22)


def draw_count(strip: Pixels, parts: list[str]) -> None:
    write(strip, Box(4, 0, strip.shape[1] - 8, len(strip)), "   |   ".join(parts), PALE, 15)
