"""Photos of a drawn deck of hearts, moons and bolts."""

from functools import cache

import cv2
import numpy as np

from harness.strange_decks import APP, DECKS, photo_of
from setsight.game import DECK
from setsight.sim.screenshot import draw_screenshot

SKIN, WORDS = DECKS["hearts"]
# Any three attributes come in all their combinations.
THIRD_OF_A_DECK = [card for card in DECK if sum(card.digits) % 3 == 0]
_SHUFFLED = [THIRD_OF_A_DECK[index] for index in np.random.default_rng(0).permutation(27)]
HANDS = {"1.jpg": _SHUFFLED[:9], "2.jpg": _SHUFFLED[9:18], "3.jpg": _SHUFFLED[18:], "fresh.jpg": DECK[1::7]}


@cache
def scene(name):
    return photo_of(HANDS[name], SKIN, np.random.default_rng(list(HANDS).index(name)), surfaces=["dark"])


def file_of(name, pixels=None):
    """As Playwright takes one."""
    content = cv2.imencode(name[-4:], scene(name).picture if pixels is None else pixels)[1].tobytes()
    return {"name": name, "mimeType": "image/jpeg", "buffer": content}


def screenshot():
    return file_of("screenshot.png", draw_screenshot(DECK[:12], APP[0], np.random.default_rng(0)).picture)
