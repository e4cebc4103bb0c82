"""Draws screens*.png, the pictures of the panel."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scripts.pictures import IMAGES
from setsight import Card
from setsight.config.settings import Setup
from setsight.game import DECK
from setsight.game.words import Words
from setsight.panel.lcd import LCD_SIZE, draw_lcd
from setsight.panel.leds import led_signals
from setsight.panel.matrix import matrix_frames
from setsight.panel.wiring_pattern import draw_test_card, matrix_test_frames
from setsight.sim.scene import Setting, draw_scene
from setsight.table.board import Board, Place
from setsight.table.game import Claim, Game, Step
from setsight.table.rulings import Ruling, Tally
from setsight.table.state import Mode, TableState
from setsight.vision.reading import Reading, SeenCard

RNG = np.random.default_rng(3)
SHUFFLED = [DECK[index] for index in RNG.permutation(len(DECK))]
# With two values of each attribute there can be no set.
NO_SET = [c for c in SHUFFLED if c.number > 1 and c.color != "red" and c.fill != "open" and c.shape != "oval"][:12]
SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
CELL = (340, 366)
INK, PAPER = (30, 34, 42), (244, 244, 240)


def table(cards: list[Card], columns: int = 4, upright: bool = True, unsure: int = -1, unread: int = 0) -> TableState:
    cells = [divmod(position, columns) for position in range(len(cards) + unread)]
    places = tuple(Place(row, column, column, row) for row, column in cells)
    seen = tuple(SeenCard(card, SQUARE, 0.5 if position == unsure else 1) for position, card in enumerate(cards))
    reading = Reading(1, 1, seen, (SQUARE,) * unread)
    return TableState().with_board(Board(reading, places[: len(cards)], places[len(cards) :], upright))


def scattered() -> TableState:
    state = table(SHUFFLED[:12])
    spots = [(0.85 * p.column + 0.4 * (p.row % 2), 1.3 * p.row + RNG.uniform(0, 0.3)) for p in state.board.places]
    return state.with_board(replace(state.board, places=tuple(Place(None, None, x, y) for x, y in spots)))


def aiming() -> tuple[Image.Image, TableState]:
    scene = draw_scene(SHUFFLED[:12], Setting(), np.random.default_rng(1))
    height, width = scene.picture.shape[:2]
    seen = tuple(SeenCard(item.card, tuple(map(tuple, item.corners)), 1) for item in scene.cards)
    state = table(SHUFFLED[:12])
    state = replace(state, mode=Mode.AIM).with_board(replace(state.board, reading=Reading(width, height, seen)))
    return draw_lcd(state, picture=scene.picture, area=(0.06, 0.03, 0.94, 0.97)), state


def ruling(*names: str, seconds: float = 12) -> Ruling:
    return Ruling(tuple(SeenCard(Card.parse(name), SQUARE, 1) for name in names), seconds)


def taught(state: TableState) -> TableState:
    words = Words(color=("red", "blue", "orange"), shape=("heart", "star", "moon"))

    def named(cards: tuple[SeenCard, ...]) -> tuple[SeenCard, ...]:
        return tuple(replace(seen, label=str(words.label(seen.card))) for seen in cards)

    board = replace(state.board, reading=replace(state.board.reading, cards=named(state.board.cards)))
    return replace(state, board=board, ruling=state.ruling and Ruling(named(state.ruling.cards)))


def referee_screens(found: TableState) -> list[Image.Image]:
    good = ruling("1 red solid diamond", "2 green striped oval", "3 purple open squiggle")
    wrong = ruling("1 red striped oval", "2 green striped oval", "3 red striped oval")
    worse = ruling("1 red solid diamond", "3 red open diamond", "3 purple open oval")
    finds = tuple(replace(good, seconds=4 + 7 * turn % 31) for turn in range(24))
    states = {
        "A set is taken": replace(found, ruling=good),
        "A wrong claim": replace(found, ruling=wrong),
        "Wrong in every way": replace(found, ruling=worse),
        "The count": replace(found, tally=Tally(finds[:7], from_start=True, deck=48)),
        "Switched on in mid-game": replace(found, tally=Tally(finds[:2])),
        "The end": replace(table(NO_SET[:9]), tally=Tally(finds, 2, from_start=True, deck=0, over=True)),
        "The last cards": replace(table(SHUFFLED[:9], 3), tally=Tally(finds, from_start=True, deck=0)),
        "A taught deck": taught(found),
        "Its wrong claim": taught(replace(found, ruling=replace(worse, cards=(*worse.cards[:2], good.cards[1])))),
    }
    return [screen(title, state) for title, state in states.items()]


def game_night_screens(found: TableState) -> list[Image.Image]:
    good = ruling("1 red solid diamond", "2 green striped oval", "3 purple open squiggle")
    cards = (good.cards[0].card, good.cards[1].card, good.cards[2].card)

    def scored(state: TableState, setup: Setup, takers: list[str | None], over: bool = False) -> TableState:
        names = dict(enumerate(setup.names))
        ids = {name: player for player, name in names.items()}
        steps = tuple(Step((), Claim(at, cards, True, 12, ids.get(taker or ""))) for at, taker in enumerate(takers))
        game = Game(setup=setup, players=tuple(names), names=names, steps=steps)
        game = replace(game, deck=0 if over else 69 - 3 * len(steps), from_start=True, played_out=over)
        return replace(state, mode=Mode.REFEREE, hint_due=over, tally=game.tally, game=game)

    three, six = (Setup(players=["Ann", "Ben", "Gran", "Maximilian", "Jo", "Zo\u00eb"][:count]) for count in (3, 6))
    playing, alone = scored(found, three, ["Ann", "Ben", "Ann"]), scored(found, Setup(opponent="easy"), ["You"])
    called = frozenset(found.board.cards[position].card for position in found.lit)
    asking, unruled = replace(scored(found, three, ["Ann", "Ben", None]), can_answer=True), scored(found, six, [])
    unruled = replace(unruled, game=replace(unruled.game, steps=(Step((), Claim(0, cards[:2], None)),)))
    states = {
        "Referee mode": playing,
        "A point": replace(playing, ruling=good),
        "Nobody is credited": replace(scored(found, three, [None]), ruling=good),
        "A question waits": asking,
        "Next goes through the answers": replace(asking, menu=(2, 1)),
        "Cards left with no ruling": replace(unruled, can_answer=True, menu=(0, 0)),
        "A hint is due": replace(playing, hint_due=True, hints=1),
        "The opponent calls": replace(alone, called=called),
        "Hidden scores": scored(found, three.model_copy(update={"hide_scores": True}), ["Ann"]),
        "Six players": scored(found, six, [*six.names, "Jo"]),
        "The winner": scored(table(NO_SET[:9]), three, ["Ann", "Gran", "Ben", "Gran"] * 6, over=True),
        "A tie": scored(table(NO_SET[:9]), six, [*six.names * 3, *six.names[:2] * 3], over=True),
    }
    return [screen(title, state) for title, state in states.items()]


def cell(title: str, lcd: Image.Image, frames: tuple[Image.Image, ...], leds: str) -> Image.Image:
    """The LCD, and under it each different picture that the matrix takes turns to show."""
    picture = Image.new("RGB", (CELL[0], CELL[1] + lcd.height - LCD_SIZE[1]), PAPER)
    draw = ImageDraw.Draw(picture)
    draw.text((10, 8), title, INK, ImageFont.load_default(16))
    picture.paste(lcd, (10, 32))
    top = lcd.height + 38
    distinct = [frame for frame, _ in groupby(frames)][:3]
    for number, frame in enumerate(distinct):
        left = 10 + 74 * number
        draw.rectangle((left, top, left + 68, top + 68), (14, 12, 12))
        for (y, x), lit in np.ndenumerate(np.asarray(frame)):
            dot = (left + 3 + 8 * x, top + 3 + 8 * y)
            draw.ellipse((*dot, dot[0] + 6, dot[1] + 6), (255, 70, 50) if lit else (50, 42, 42))
    draw.text((240, top + 14), leds, INK, ImageFont.load_default(14))
    return picture


def screen(title: str, state: TableState, lcd: Image.Image | None = None) -> Image.Image:
    green, red = led_signals(state)
    return cell(title, lcd or draw_lcd(state), matrix_frames(state), f"green {green}\nred {red}")


def save(name: str, cells: list[Image.Image]) -> None:
    rows = [cells[start : start + 3] for start in range(0, len(cells), 3)]
    heights = [max(item.height for item in row) for row in rows]
    sheet = Image.new("RGB", (3 * CELL[0], sum(heights)), PAPER)
    for number, item in enumerate(cells):
        sheet.paste(item, (number % 3 * CELL[0], sum(heights[: number // 3])))
    sheet.save(IMAGES / name, optimize=True)


def main() -> None:
    found = replace(table(SHUFFLED[:12]), chosen=1)
    hint = replace(found, mode=Mode.HINT)
    aim_picture, aim = aiming()
    tall = replace(table(SHUFFLED[:21], 3, upright=False), chosen=2)
    answers = {
        "A set, in show mode": found,
        "Hint mode, before any hint": hint,
        "Hint mode, after two hints": replace(hint, hints=2),
        "No set": table(NO_SET),
        "One card unsure, one unread": table(NO_SET[:11], unsure=5, unread=1),
        "Mid-deal, or the last cards": table(NO_SET[:9], 3),
        "Hands over the cards": replace(table(NO_SET), settled=False),
        "An empty table": table([]),
        "Before the first read": TableState(),
    }
    save(
        "screens.png",
        [
            *(screen(title, state) for title, state in answers.items()),
            screen("A fault", replace(found, fault="The camera has stopped sending frames: check its ribbon cable")),
            screen("Aim mode", aim, aim_picture),
            cell("The test pattern", draw_test_card(LCD_SIZE), matrix_test_frames(), "green, then\nred"),
        ],
    )
    save("screens-referee.png", referee_screens(found))
    save("screens-game-night.png", game_night_screens(found))
    save(
        "screens-layouts.png",
        [
            screen("15 cards lying sideways", replace(table(SHUFFLED[:15], 5, upright=False), chosen=2)),
            screen("21 cards", replace(table(SHUFFLED[:21], 7), chosen=2)),
            screen("No grid", scattered()),
            screen("7 rows of 3", tall),
            screen("The same, with rotate = 90", tall, draw_lcd(tall, LCD_SIZE[::-1])),
            screen("The whole deck", replace(table(SHUFFLED, 12), chosen=300)),
        ],
    )


if __name__ == "__main__":
    main()
