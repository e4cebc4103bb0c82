"""Draws a screenshot of a made-up app, and scores a reading of it."""

from itertools import permutations

import numpy as np

from setsight import find_sets
from setsight.game import is_set
from setsight.sim.quirks import least_length, with_quirks
from setsight.sim.scene import deal
from setsight.sim.screenshot import compress, draw_screenshot
from setsight.sim.skin import random_skin
from setsight.vision.geometry import contains, stack
from setsight.vision.screen.boxes import centres


def screenshot_of(seed, quirks=False):
    """A made-up app's skin, a screenshot of it, the selected places, and the picture as a phone would send it."""
    rng = np.random.default_rng(seed)
    skin, cards = random_skin(rng), deal(int(rng.choice([6, 9, 12, 12, 12, 15, 18, 21])), rng)
    selected = set(rng.choice(len(cards), rng.integers(3), replace=False).tolist())
    length = int(rng.uniform(130, 340))
    if quirks:
        skin = with_quirks(skin, rng)
        length = max(length, least_length(skin))
    shot = draw_screenshot(cards, skin, rng, selected, length)
    return skin, shot, selected, compress(shot.picture, rng) if rng.random() < 0.4 else shot.picture


def judge(reading, shot, selected):
    """Solved means that every card is sure and right under some naming of the colours, fills and shapes."""
    under = contains(stack([seen.corners for seen in reading.cards]), centres(shot.boxes))
    places = [int(row.argmax()) if row.any() else None for row in under]
    truth = [None if place is None else shot.cards[place] for place in places]
    found = None not in truth and sorted(places) == list(range(len(shot.cards)))
    read = found and not reading.unread and all(seen.sure for seen in reading.cards) and _renamed(reading, truth)
    false_set = any(
        not all(truth[i] for i in triple) or not is_set(*(truth[i] for i in triple)) for triple in reading.sets
    )
    false_no_set = reading.verdict == "no-set" and (not read or bool(find_sets(shot.cards)))
    marked = {place for place, seen in zip(places, reading.cards, strict=True) if seen.selected}
    return {
        "found": found,
        "solved": read,
        "selection": found and marked == selected,
        "false claims": false_set or false_no_set,
    }


def _renamed(reading, truth):
    pairs = [(seen.card.digits, card.digits) for seen, card in zip(reading.cards, truth, strict=True)]
    namings = [[(0, 1, 2)], *[list(permutations(range(3)))] * 3]
    return all(
        any(all(naming[read[attribute]] == true[attribute] for read, true in pairs) for naming in choices)
        for attribute, choices in enumerate(namings)
    )
