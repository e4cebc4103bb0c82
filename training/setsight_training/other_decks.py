"""The decks that the classifier must know that it cannot read."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from setsight.arrays import Pixels
from setsight.game import Card
from setsight.sim.deck import STANDARD, draw_card
from setsight.sim.home_made import HomeMadeDeck
from setsight.sim.skin import WHITE, hsv

# From orange to lime, and from cyan to blue: what no light makes of a standard ink.
_OTHER_HUES = ((28, 75), (185, 215))


def other_deck(rng: np.random.Generator) -> Callable[[Card], Pixels]:
    """Some differ from the standard deck only in their inks, and some only in their symbols."""
    kind, standard = rng.random(), STANDARD.varied(rng)
    if kind < 0.15:
        hues = (rng.uniform(*_OTHER_HUES[side]) for side in rng.integers(2, size=3))
        inks = (hsv(hue, rng.uniform(0.7, 1), rng.uniform(0.8, 1)) for hue in hues)
        recoloured = replace(standard, inks=dict(zip(standard.inks, inks, strict=True)))
        return lambda card: draw_card(card, recoloured)
    deck = HomeMadeDeck.random(rng)
    if kind < 0.55:
        plain = replace(deck.skin, inks=tuple(standard.inks.values()), paper=WHITE, background=WHITE, border=0)
        deck = replace(deck, skin=replace(plain, spacing="centred", outline_color=None))
    return lambda card: deck.draw(card, rng)
