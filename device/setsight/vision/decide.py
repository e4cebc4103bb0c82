"""From many looks to one answer: which cards are there, how sure each is, and what is left unexplained."""

import numpy as np

from setsight.arrays import Array
from setsight.game import DECK
from setsight.vision.deck_rule import settle
from setsight.vision.geometry import area, from_card, holds
from setsight.vision.order import reading_order
from setsight.vision.survey import Look, distinct, same_place, stack
from setsight.game import Card


def decide(looks, blanks, size):
    whole = [look for look in looks if look.whole > 0.5]
    best = distinct(whole)[: len(DECK)]
    best = [best[i] for i in reading_order(stack([l.corners for l in best]))]
    attrs = []
    for row in same_place(best, whole, 0.2):
        views = [l for l, m in zip(whole, row) if m]
        attrs.append(np.average([l.attributes for l in views], axis=0, weights=[l.whole**4 for l in views]))
    ch, p = settle(np.array(attrs).reshape(-1, 4, 3))
    cards = [(DECK[c], l.corners, q * l.whole) for c, l, q in zip(ch, best, p)]
    rest = [l for l in looks if l.cardlike > 0.5]
    rest = distinct([l for l, m in zip(rest, same_place(rest, best, 1).any(1)) if not m])
    return cards, [l.corners for l in rest]
