"""The players that setsight's is compared with on the simulated phone."""

import time

import numpy as np

from setsight.phone.board import ScreenBoard
from setsight.vision.reading import Doubt, Reading, SeenCard
from setsight.vision.screen.reader import ScreenReading

_SIZE = 1000
_PAPER, _BACKGROUND = 255, 48
# The known bot sleeps 20 ms before each click and 30 ms before it looks. This link is slower than its own was, and
# with those waits it finishes no game, so they are tuned here as its author would have tuned them.
_BEFORE_A_TAP, _BEFORE_A_LOOK = 0.024, 0.080
_LONGEST_GAME = 8


def true_sight(view):
    """What a reader that is free and never wrong would make of a view."""
    shown = [card for card in view.cards if card.opacity * view.progress > 0.3]
    cut = tuple(_corners(card.box) for card in shown if any(card.box.top < edge < card.box.bottom for edge in (0, 1)))
    shown = [card for card in shown if card.box.top >= 0 and card.box.bottom <= 1 and not view.message]
    cards = tuple(SeenCard(card.card, _corners(card.box), 1.0, card.selected) for card in shown)
    lightness = [_BACKGROUND + (_PAPER - _BACKGROUND) * card.opacity * view.progress for card in shown]
    reading = Reading(_SIZE, _SIZE, cards, cut, unread_doubts=((Doubt.CUT_OFF,),) * len(cut))
    return ScreenReading(reading, np.array([(light, 128, 128) for light in lightness]).reshape(-1, 3))


def _corners(box):
    left, top, right, bottom = (edge * _SIZE for edge in box)
    return (left, top), (right, top), (right, bottom), (left, bottom)


def play_with_fixed_waits(link, read, phone):
    """The known bot's strategy: take the newest picture, tap its first set, wait, and repeat."""
    phone.start_game()
    time.sleep(0.5)
    screen, deadline = link.screenshot(), time.monotonic() + _LONGEST_GAME
    while time.monotonic() < deadline and not phone.results()[-1].finished:
        screen = link.next_screen(0) or screen
        for place in next(iter(ScreenBoard.of(read(screen), screen.time).sets()), ()):
            time.sleep(_BEFORE_A_TAP)
            link.tap(place.x, place.y)
        time.sleep(_BEFORE_A_LOOK)
