"""States to show, made without reading any picture."""

from dataclasses import replace

from setsight import Card
from setsight.game.words import Words
from setsight.table.board import Board, Place
from setsight.table.rulings import Ruling, Tally
from setsight.table.state import Mode, TableState
from setsight.vision.reading import Reading, SeenCard
from tests.helpers import NO_SET

WIDTH, HEIGHT = 1600, 900


def table(cards, columns=4, upright=True, unsure=(), unread=0, grid=True):
    cells = [divmod(position, columns) for position in range(len(cards) + unread)]
    across, down = (0.75, 1.1) if upright else (1.1, 0.75)
    places = [Place(*((r, c) if grid else (None, None)), across * c, down * r) for r, c in cells]
    quads = [
        tuple((400 + 200 * c + x, 100 + 250 * r + y) for x, y in ((0, 0), (150, 0), (150, 200), (0, 200)))
        for r, c in cells
    ]
    seen = [SeenCard(card, quads[at], 0.5 if at in unsure else 1) for at, card in enumerate(cards)]
    count = len(cards)
    reading = Reading(WIDTH, HEIGHT, tuple(seen), tuple(quads[count:]))
    return TableState().with_board(Board(reading, tuple(places[:count]), tuple(places[count:]), upright))


def taught(state, words):
    def named(cards):
        return tuple(replace(seen, label=str(words.label(seen.card))) for seen in cards)

    board = replace(state.board, reading=replace(state.board.reading, cards=named(state.board.cards)))
    return replace(state, board=board, ruling=state.ruling and Ruling(named(state.ruling.cards)))


def ruling(*names):
    return Ruling(tuple(SeenCard(Card.parse(name), (), 1) for name in names), seconds=12)


HEARTS = Words(color=("pink", "gold", "blue"), shape=("heart", "star", "moon"))
AWKWARD = Words(color=("<b>x</b>", "[bold]y", "青" * 24), fill=("w" * 24, "m" * 24, "é"), shape=("a" * 24, "b", "c"))

# Its one set is (0, 8, 11).
FOUND = table([*NO_SET[:11], Card(1, "red", "striped", "oval")])
NONE = table(NO_SET)
UNSURE = table(NO_SET[:11], unsure=[5], unread=1)
WAITING = table(NO_SET[:9], columns=3)
EMPTY = table([])
LOOKING = replace(FOUND, settled=False, disturbed=frozenset(range(12)))
FAULT = replace(FOUND, fault="the camera has stopped")
HINT = replace(FOUND, mode=Mode.HINT)
AIM = replace(FOUND, mode=Mode.AIM)
A_SET = ruling("1 red solid diamond", "2 green striped oval", "3 purple open squiggle")
GOOD_CLAIM = replace(FOUND, ruling=A_SET)
WRONG_CLAIM = replace(FOUND, ruling=ruling("1 red open diamond", "2 red open diamond", "3 green open squiggle"))
COUNTING = replace(FOUND, tally=Tally((A_SET,) * 7, 1, from_start=True, deck=48))
JOINED_LATE = replace(FOUND, tally=Tally((A_SET,) * 2))
GAME_OVER = replace(NONE, tally=Tally((A_SET,) * 23, 2, from_start=True, deck=0, over=True))
EVERY_SCREEN = {
    "set": FOUND,
    "no set": NONE,
    "unsure": UNSURE,
    "waiting": WAITING,
    "empty": EMPTY,
    "looking": LOOKING,
    "starting": TableState(),
    "fault": FAULT,
    "hint": HINT,
    "two hints": replace(HINT, hints=2),
    "aim": AIM,
    "good claim": GOOD_CLAIM,
    "wrong claim": WRONG_CLAIM,
    "game over": GAME_OVER,
}
