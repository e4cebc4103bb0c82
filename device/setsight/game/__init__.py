"""The rules of SET. Pure: no pictures, no I/O."""

from setsight.game.card import ATTRIBUTES, DECK, Card
from setsight.game.rules import STANDARD_RULES, Rules
from setsight.game.solver import find_sets, is_set, third_card

__all__ = ["ATTRIBUTES", "DECK", "STANDARD_RULES", "Card", "Rules", "find_sets", "is_set", "third_card"]
