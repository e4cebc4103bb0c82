from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from setsight.game import DECK
from setsight.panel import faces, lcd
from setsight.panel.lcd import BANNER_HEIGHT, card_boxes, draw_lcd
from setsight.panel.leds import led_signals
from setsight.panel.matrix import matrix_frames
from setsight.panel.spots import spots
from setsight.panel.wording import caption
from setsight.table.board import Board, Place
from setsight.table.state import Button, Mode, TableState
from tests.panel.tables import AIM, EVERY_SCREEN, FAULT, FOUND, HINT, LOOKING, NONE, UNSURE, WAITING, table

SIZES = [(320, 240), (240, 320)]


def pixels(state, *arguments, **options):
    return np.asarray(draw_lcd(state, *arguments, **options))


def inside(picture, box):
    return picture[box.top : box.top + box.height, box.left : box.left + box.width]


def framed(state, color, size=SIZES[0]):
    """The positions that have `color` on both sides and above."""
    found = (pixels(state, size) == color).all(axis=2)

    def has_frame(box):
        x, y, right = box.left + box.width // 2, box.top + box.height // 2, box.left + box.width
        sides = found[max(0, box.top - 3) : box.top, x], found[y, box.left - 3 : box.left], found[y, right : right + 3]
        return all(side.any() for side in sides)

    return tuple(position for position, box in enumerate(card_boxes(state, size)) if has_frame(box))


def dots(state):
    return [{(x, y) for y, x in np.argwhere(np.asarray(frame)).tolist()} for frame in matrix_frames(state)]


def dots_of(*positions):
    """In three rows of four, a card is two LEDs tall."""
    return {(2 * (at % 4), 3 * (at // 4) + down) for at in positions for down in (0, 1)}


def test_each_answer_has_its_line_and_its_leds():
    assert {name: (caption(state), *led_signals(state)) for name, state in EVERY_SCREEN.items()} == {
        "set": ("Set 1 of 1", "on", "off"),
        "no set": ("No set: deal 3 more", "off", "on"),
        "unsure": ("Cannot read 2 cards", "off", "blinking"),
        "waiting": ("9 cards, no set so far", "off", "off"),
        "empty": ("No cards", "off", "off"),
        "looking": ("Looking...", "off", "off"),
        "starting": ("Starting", "off", "off"),
        "fault": ("No picture", "off", "off"),
        "hint": ("There is a set", "on", "off"),
        "two hints": ("Hint 2 of 3", "on", "off"),
        "aim": ("12 cards in view", "on", "off"),
        "good claim": ("Yes, a set!", "blinking", "off"),
        "wrong claim": ("Not a set", "blinking", "blinking"),
        "game over": ("Game over", "on", "on"),
    }
    assert caption(table(DECK[:9]).pressed(Button.NEXT)) == "Set 2 of 12"


@pytest.mark.parametrize("size", SIZES)
def test_every_screen_has_its_own_line_whole_and_clear_of_the_edges(size):
    lines = []
    for state in EVERY_SCREEN.values():
        picture = draw_lcd(state, size)
        assert (picture.size, picture.mode) == (size, "RGB")
        line = np.asarray(picture)[-BANNER_HEIGHT:, :-50]
        ink = (line != line[0, 0]).any(axis=2)
        assert ink.any(axis=1).sum() >= 18
        assert not (ink[0].any() or ink[-1].any() or ink[:, 0].any() or ink[:, -1].any())
        lines.append(ink.tobytes())
    assert len(set(lines)) == len(EVERY_SCREEN)


@pytest.mark.parametrize("size", [(49, 58), (37, 58), (71, 58), (39, 25)])
def test_no_two_cards_look_alike_even_without_colour(size):
    inked = {(faces.face(card, *size).min(axis=2) < 160).tobytes() for card in DECK}
    assert len(inked) == 81


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("grid", [True, False])
@pytest.mark.parametrize("upright", [True, False])
@pytest.mark.parametrize(("count", "columns"), [(3, 3), (12, 4), (21, 7), (21, 3), (81, 9), (81, 14)])
def test_cards_are_drawn_apart_where_the_players_see_them(count, columns, upright, grid, size):
    state = table(DECK[:count], columns, upright, grid=grid)
    boxes, picture = card_boxes(state, size), pixels(state, size)
    for at, box in enumerate(boxes):
        assert 0 <= box.left <= size[0] - box.width
        assert 0 <= box.top <= size[1] - BANNER_HEIGHT - box.height
        assert (box.height > box.width) == upright
        assert at % columns == 0 or box.left >= boxes[at - 1].left + box.width
        assert at < columns or box.top >= boxes[at - columns].top + box.height
    assert tuple(at for at, box in enumerate(boxes) if inside(picture, box)[2:-2, 2:-2].max() > 200) == state.lit


def test_each_place_shows_its_own_card():
    picture = pixels(NONE)
    for seen, box in zip(NONE.board.cards, card_boxes(NONE), strict=True):
        assert np.array_equal(inside(picture, box)[6:-6], faces.face(seen.card, box.width, box.height)[6:-6])


@pytest.mark.parametrize("size", SIZES)
def test_the_set_and_the_doubts_are_framed(size):
    assert framed(FOUND, lcd.GOLD, size) == (0, 8, 11)
    assert framed(replace(HINT, hints=2), lcd.GOLD, size) == (0, 8)
    assert framed(UNSURE, lcd.DOUBT, size) == (5, 11)
    assert framed(FOUND, lcd.DOUBT, size) == framed(LOOKING, lcd.GOLD, size) == ()


def test_hint_mode_gives_away_neither_which_set_nor_how_many():
    many = replace(table(DECK[:12]), mode=Mode.HINT)
    other = many.pressed(Button.NEXT)
    assert (draw_lcd(many), matrix_frames(many)) == (draw_lcd(other), matrix_frames(other))
    assert np.array_equal(pixels(many)[-BANNER_HEIGHT:], pixels(HINT)[-BANNER_HEIGHT:])


def test_the_old_layout_is_muted_while_looking():
    picture = pixels(LOOKING)
    assert all(60 < inside(picture, box).max() < 128 for box in card_boxes(LOOKING))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("message", ["no camera", "word " * 60, "W" * 3000, "caf\u00e9 \u65e5\u672c\n\x1b[2J\udcff\0"])
def test_a_fault_shows_its_message_within_the_screen_and_no_cards(message, size):
    stage = pixels(replace(FAULT, fault=message), size)[:-BANNER_HEIGHT]
    assert np.array_equal(stage, pixels(replace(NONE, fault=message, mode=Mode.AIM), size)[:-BANNER_HEIGHT])
    ink = stage.min(axis=2) > 128
    assert ink.sum() == ink[1:-1, 4:-4].sum() > 100


def test_a_long_message_is_wrapped_to_its_last_word():
    first, second = (pixels(replace(FAULT, fault="word " * 50 + last)) for last in ("one", "two"))
    assert np.nonzero(first != second)[0].min() > 120


@pytest.mark.parametrize("state", [FOUND, UNSURE], ids=["sure", "unread"])
def test_a_reading_alone_makes_a_board_that_can_be_drawn(state):
    bare = TableState(Board(state.board.reading), settled=True)
    assert bare.board.summary == state.board.summary
    assert (pixels(bare) == pixels(state)).all()


def test_aim_mode_shows_the_picture_the_area_and_the_cards():
    blue = np.full((450, 800, 3), (200, 0, 0), np.uint8)
    view = pixels(AIM, picture=blue, area=(0.1, 0, 0.9, 1))[2:182]
    assert view[90, 50].tolist() == [0, 0, 200]
    assert view[90, 10].tolist() == [0, 0, 100]
    assert tuple(view[90, 32]) == tuple(view[90, 287]) == lcd.AREA_OUTLINE
    for quad in AIM.board.quads:
        left, top = (round(value / 5) for value in quad[0])
        assert tuple(view[top + 20, left]) == lcd.CARD_OUTLINE


def test_the_matrix_lights_the_set_first_and_then_the_layout():
    frames = dots(FOUND)
    assert (frames[0], frames[-1]) == (dots_of(0, 8, 11), dots_of(*range(12)))
    assert dots(replace(HINT, hints=1))[0] == dots_of(0)


def test_the_matrix_blinks_what_cannot_be_read():
    everything = dots_of(*range(12))
    assert dots(UNSURE)[-2:] == [everything - dots_of(5, 11), everything]


def test_the_matrix_alone_tells_every_answer_apart():
    loops = {name: dots(state) for name, state in EVERY_SCREEN.items() if name != "starting"}
    assert all(first != second for first, second in combinations(loops.values(), 2))
    assert len(dots(WAITING)) == len(dots(FAULT)) == 1


@pytest.mark.parametrize("grid", [True, False])
@pytest.mark.parametrize(("count", "columns"), [(15, 5), (21, 7), (21, 3), (64, 8)])
def test_up_to_eight_by_eight_each_card_has_leds_of_its_own(count, columns, grid):
    frames = dots(table(DECK[:count], columns, grid=grid))
    assert len(frames[-1]) * 3 == len(frames[0]) * count


@pytest.mark.parametrize("columns", [1, 9, 81])
def test_the_whole_deck_fits_however_it_lies(columns):
    state = table(DECK, columns, unsure=[80], unread=2)
    assert set() < dots(state)[0] < dots(state)[-1]
    assert (pixels(state) == lcd.GOLD).all(axis=2).any()


def test_cards_heaped_on_one_spot_each_get_a_cell():
    heap = FOUND.with_board(replace(FOUND.board, places=(Place(None, None, 0, 0),) * 12))
    assert len({(spot.row, spot.column) for spot in spots(heap)}) == 12
    assert framed(heap, lcd.GOLD)
