"""Judges each claim and keeps the count. It is pure, and its memory alters no reading."""

from setsight.table.referee.phases import Referee
from setsight.table.rulings import Ruling, Sight, Tally

__all__ = ["Referee", "Ruling", "Sight", "Tally"]
