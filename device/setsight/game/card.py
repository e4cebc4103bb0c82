"""A card, its word form and the deck."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

ATTRIBUTES: dict[str, tuple[Any, ...]] = {
    "number": (1, 2, 3),
    "color": ("red", "green", "purple"),
    "fill": ("solid", "striped", "open"),
    "shape": ("diamond", "oval", "squiggle"),
}
NUMBER, COLOR, FILL, SHAPE = range(len(ATTRIBUTES))
"""Each attribute's place in `Card.digits`, and in any array that has a row for each."""
NUMBER_WORDS = {"1": 1, "2": 2, "3": 3, "one": 1, "two": 2, "three": 3}


@dataclass(frozen=True, slots=True)
class Card:
    """One of the 81 cards. `str(card)` is its word form, such as `2 green striped oval`."""

    number: int
    color: str
    fill: str
    shape: str

    def __post_init__(self) -> None:
        for attribute, values in ATTRIBUTES.items():
            value = getattr(self, attribute)
            if value not in values:
                raise ValueError(f"{value!r} is not a {attribute}: use {values[0]}, {values[1]} or {values[2]}")

    def __str__(self) -> str:
        return f"{self.number} {self.color} {self.fill} {self.shape}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read one card in any notation that `setsight sets` takes. Raises ValueError."""
        from setsight.game.notation import NotationError, read_card  # That module is built from this one's DECK.

        try:
            card = read_card(text)
        except NotationError as error:
            raise ValueError(error.cause) from error
        return cls(card.number, card.color, card.fill, card.shape)

    @property
    def digits(self) -> tuple[int, ...]:
        """Each attribute as 0, 1 or 2, in the order of ATTRIBUTES."""
        return tuple(values.index(getattr(self, attribute)) for attribute, values in ATTRIBUTES.items())

    @property
    def index(self) -> int:
        """The card's place in DECK."""
        number, color, fill, shape = self.digits
        return 27 * number + 9 * color + 3 * fill + shape


DECK: tuple[Card, ...] = tuple(Card(*values) for values in product(*ATTRIBUTES.values()))


def differences(first: Card, second: Card) -> list[str]:
    """The attributes in which two cards differ."""
    return [name for name in ATTRIBUTES if getattr(first, name) != getattr(second, name)]
