"""What the LCD shows: the cards or the camera's picture, above a line of text."""

import textwrap

import cv2
import numpy as np
from PIL import Image

from setsight.arrays import Array, Pixels
from setsight.panel.canvas import BLACK, GOLD, SLATE, WHITE, Box, fill, text_width, write
from setsight.panel.faces import seen_face
from setsight.panel.link_screens import draw_hotspot, draw_link
from setsight.panel.question import offered_question, open_menu
from setsight.panel.referee_screens import draw_count, draw_final_count, draw_ruling
from setsight.panel.score_screens import draw_menu, draw_prompt, draw_result, draw_scores, with_drawable_names
from setsight.panel.score_wording import credit_line, result
from setsight.panel.spots import Spot, card_size, grid_size, spots
from setsight.panel.wording import caption, count_parts, fault_message, mode_words, outside_lines
from setsight.table.aim import WHOLE_PICTURE, Area
from setsight.table.state import Answer, Mode, TableState
from setsight.vision.draw import Color
from setsight.vision.symbol_pictures import Symbols

LCD_SIZE = (320, 240)

BANNER_HEIGHT = 38
_COUNT_HEIGHT = 18
DOUBT = (255, 138, 20)
CARD_OUTLINE = (60, 240, 110)
AREA_OUTLINE = (70, 200, 255)
_GREY = (150, 158, 170)
_BANNERS = {
    Answer.SET: ((0, 124, 58), WHITE),
    Answer.CALLED: ((20, 96, 200), WHITE),
    Answer.NO_SET: ((196, 28, 36), WHITE),
    Answer.UNSURE: (DOUBT, BLACK),
    Answer.GAME_OVER: ((104, 40, 178), WHITE),
    Answer.FAULT: (WHITE, (176, 16, 24)),
}
_ORDINARY_TEXT = "The camera cannot be opened"
_MARGIN = 3
_LONGEST_CARD = 104
_SQUAREST_CARD = 0.84
"""A card may be drawn this stout where the screen has room, for larger symbols."""


def draw_lcd(
    state: TableState, size: tuple[int, int] = LCD_SIZE, picture: Pixels | None = None, area: Area = WHOLE_PICTURE
) -> Image.Image:
    """An RGB picture of `size`. Aim mode uses `picture`, the camera's frame at any scale, and the play `area`."""
    screen = np.full((size[1], size[0], 3), BLACK, np.uint8)
    stage, state = screen[:-BANNER_HEIGHT], with_drawable_names(state)
    if question := offered_question(state):
        draw_prompt(stage[-_COUNT_HEIGHT - 2 :], question)
        stage = stage[:-_COUNT_HEIGHT]
    if menu := open_menu(state):
        draw_menu(stage[:-_COUNT_HEIGHT], menu, state)
        draw_count(stage[-_COUNT_HEIGHT - 2 :], ["Next: move", "Hint: choose"])
    elif state.link is not None and state.shows_link and state.hotspot:
        draw_hotspot(stage, *state.hotspot, state.link)
    elif state.link is not None and state.shows_link:
        draw_link(stage, state.link)
    elif state.answer == Answer.FAULT:
        _draw_message(stage, fault_message(state))
    elif state.mode == Mode.AIM:
        _draw_aim(stage[:-_COUNT_HEIGHT], state, picture, area)
        draw_count(stage[-_COUNT_HEIGHT - 2 :], [f"Mode: {mode_words(state.next_mode)}", "Hint: another mode"])
    elif ruling := state.announced:
        draw_ruling(stage, ruling, credit_line(state), state.symbols)
    elif state.answer == Answer.GAME_OVER and result(state.game):
        draw_result(stage, state)
    elif state.answer == Answer.GAME_OVER:
        draw_final_count(stage, state.tally)
    elif state.board.quads:
        _draw_table(stage, state)
    elif state.board.outside:
        _draw_message(stage, *outside_lines(state.board))
    else:
        _draw_empty_table(stage)
    _draw_banner(screen[-BANNER_HEIGHT:], state)
    return Image.fromarray(screen)


def _draw_table(stage: Pixels, state: TableState) -> None:
    if parts := _count(state):
        draw_count(stage[-_COUNT_HEIGHT - 2 :], parts)
    if state.scores:
        draw_scores(stage[len(stage) - _strips_height(state) - 2 :][:_COUNT_HEIGHT], state)
    _draw_layout(stage, state)


def _count(state: TableState) -> list[str]:
    outside = [f"{state.board.outside} outside the area"] * bool(state.board.outside)
    count = [] if offered_question(state) else count_parts(state.tally)
    return count + outside + ["not stored"] * bool(state.trouble)


def _strips_height(state: TableState) -> int:
    return _COUNT_HEIGHT * (bool(_count(state)) + bool(state.scores))


def _draw_banner(banner: Pixels, state: TableState) -> None:
    plain = state.mode == Mode.AIM and state.answer != Answer.FAULT
    paper, ink = _BANNERS[state.answer] if state.answer in _BANNERS and not plain else (SLATE, WHITE)
    if ruling := state.announced:
        paper, ink = _BANNERS[Answer.SET if ruling.valid else Answer.NO_SET]
    banner[:] = paper
    tag = Box(banner.shape[1] - 49, 9, 45, BANNER_HEIGHT - 18)
    write(banner, Box(7, -1, tag.left - 13, BANNER_HEIGHT), caption(state), ink, 28, centred=False)
    fill(banner, tag, BLACK)
    write(banner, tag.grown(-3), state.mode.upper(), WHITE, 12)


def _draw_message(stage: Pixels, message: str) -> None:
    """In the largest letters that hold all of it. What the smallest cannot hold is cut."""
    height, width = stage.shape[0] - 8, stage.shape[1] - 16
    for size in (26, 22, 18, 15):
        pitch = round(1.25 * size)
        letters = len(_ORDINARY_TEXT) * width // text_width(_ORDINARY_TEXT, size)
        if len(textwrap.wrap(message, letters)) <= height // pitch:
            break
    lines = textwrap.wrap(message, letters, max_lines=height // pitch, placeholder="...")
    top = (len(stage) - pitch * len(lines)) // 2
    for number, line in enumerate(lines):
        write(stage, Box(8, top + pitch * number, width, pitch), line, WHITE, size, centred=False)


def _draw_empty_table(stage: Pixels) -> None:
    height, width = stage.shape[:2]
    for place in (-1, 0, 1):
        box = Box(width // 2 - 27 + 66 * place, height // 2 - 42, 54, 84)
        fill(stage, box, SLATE)
        fill(stage, box.grown(-2), BLACK)


def _draw_layout(stage: Pixels, state: TableState) -> None:
    layout = spots(state)
    boxes = card_boxes(state, (stage.shape[1], stage.shape[0] + BANNER_HEIGHT))
    # Where cards overlap, those that matter go on top.
    for spot, box in sorted(zip(layout, boxes, strict=True), key=lambda pair: (pair[0].lit, pair[0].doubtful)):
        muted = state.answer == Answer.LOOKING or (bool(state.lit) and not spot.lit)
        _draw_spot(stage, spot, box, muted, state.symbols)


def card_boxes(state: TableState, size: tuple[int, int] = LCD_SIZE) -> list[Box]:
    """Where each card, and then each unread thing, is drawn on a screen of `size`."""
    layout = spots(state)
    room = np.array([size[0], size[1] - BANNER_HEIGHT - _strips_height(state)]) - 2 * _MARGIN
    shape = np.array(card_size(state.board.upright))
    if all(spot.place.row is not None for spot in layout):
        most = room / grid_size(layout)[::-1]
        gap = 7 if most.min() > 40 else 3
        length = min(*((most - gap) / shape), _LONGEST_CARD)
        card = np.minimum(most - gap, np.maximum(shape, _SQUAREST_CARD) * length)
        centres = np.array([(spot.column, spot.row) for spot in layout]) * np.minimum(most, card + 2 * gap)
    else:
        centres = np.array([(spot.place.x, spot.place.y) for spot in layout])
        length = min(*((room - 2 * _MARGIN) / (np.ptp(centres, axis=0) + shape)), _LONGEST_CARD)
        card, centres = shape * length, centres * length
    corners = _MARGIN + room / 2 + centres - (centres.min(axis=0) + centres.max(axis=0)) / 2 - card / 2
    width, height = (max(3, int(side)) for side in card)
    return [Box(round(left), round(top), width, height) for left, top in corners]


def _draw_spot(stage: Pixels, spot: Spot, box: Box, muted: bool, symbols: Symbols) -> None:
    def toned(content: Array | Color) -> Array:
        strength = 0.36 if muted else 1
        return strength * np.asarray(content) + (1 - strength) * np.array(BLACK)

    short_side = min(box.width, box.height)
    rim = 5 if short_side > 30 else 2
    tile = np.full((box.height, box.width, 3), SLATE, np.uint8)
    if spot.seen is not None:
        tile[:] = seen_face(spot.seen, box.width, box.height, symbols)
    if spot.lit:
        fill(stage, box.grown(rim), GOLD)
        fill(stage, box.grown(rim // 4), BLACK)
    if spot.doubtful:
        fill(stage, box.grown(rim // 2), toned(DOUBT))
        # The best guess stays, faintly, behind the question mark.
        tile[:] = tile * 0.25 + np.array(DOUBT) * (0.75 if spot.card else 0)
        write(tile, Box(0, 0, box.width, box.height), "?", BLACK if spot.card else DOUBT, short_side)
    fill(stage, box, toned(tile))


def _draw_aim(stage: Pixels, state: TableState, picture: Pixels | None, area: Area) -> None:
    reading = state.board.reading
    shape = np.array(picture.shape[1::-1] if picture is not None else (reading.width or 16, reading.height or 9))
    room = np.array(stage.shape[1::-1])
    size = np.maximum(1, np.round(shape * (room / shape).min())).astype(int)
    left, top = (room - size) // 2
    view = np.full((size[1], size[0], 3), SLATE, np.uint8)
    if picture is not None:
        view[:] = np.atleast_3d(cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_AREA))[..., ::-1]
    x0, y0, x1, y1 = np.round(np.array(area) * np.tile(size - 1, 2)).astype(int).tolist()
    inside = view[y0:y1, x0:x1].copy()
    view //= 2
    view[y0:y1, x0:x1] = inside
    cv2.rectangle(view, (x0, y0), (x1, y1), AREA_OUTLINE, 2)
    for quad, spot in zip(state.board.quads, spots(state), strict=True):
        color = _GREY if not state.settled else DOUBT if spot.doubtful else CARD_OUTLINE
        corners = np.array(quad) * size / (reading.width, reading.height)
        for stroke, thickness in ((BLACK, 4), (color, 2)):
            cv2.polylines(view, [np.round(corners).astype(np.int32)], True, stroke, thickness, cv2.LINE_AA)
    stage[top : top + size[1], left : left + size[0]] = view
