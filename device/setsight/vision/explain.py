"""Says why a card is unsure: the reasons that cost it the most confidence."""

from collections.abc import Mapping

from setsight.arrays import Array
from setsight.game import ATTRIBUTES, Card
from setsight.vision.reading import Doubt

# A reason is given if it costs at least this share of what the weightiest one does.
_WORTH_SAYING = 0.25


def attribute_losses(attributes: Array, card: Card) -> dict[Doubt, float]:
    """The chance that each attribute is not the card's, from probabilities of 4 attributes x 3 values."""
    return {Doubt(name): 1 - row[value] for name, row, value in zip(ATTRIBUTES, attributes, card.digits, strict=True)}


def weightiest(losses: Mapping[Doubt, float]) -> tuple[Doubt, ...]:
    least = _WORTH_SAYING * max(losses.values())
    return tuple(sorted((doubt for doubt, loss in losses.items() if loss >= least), key=lambda doubt: -losses[doubt]))
