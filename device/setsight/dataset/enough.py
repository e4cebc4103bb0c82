"""How much it takes to teach a model."""

from collections.abc import Collection

from setsight.game import ATTRIBUTES, Card
from setsight.game.words import Words

FEWEST_CARDS = 18
FEWEST_PICTURES = 2
"""One is held out, to check the result on."""


def missing_values(cards: Collection[Card], words: Words) -> list[str]:
    """Those with no example, each like "the colour blue"."""
    seen = {pair for card in cards for pair in zip(ATTRIBUTES, card.digits, strict=True)}
    return [
        f"the {name.replace('color', 'colour')} {word}"
        for name, values in (ATTRIBUTES | words.to_dict()).items()
        for value, word in enumerate(values)
        if (name, value) not in seen
    ]
