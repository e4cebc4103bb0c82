"""Judges each claim and keeps the count. It is pure, and its memory alters no reading."""

from setsight.table.referee.phases import Phase, Referee
from setsight.table.rulings import Ruling, Sight, Tally

__all__ = ["Phase", "Referee", "Ruling", "Sight", "Tally"]
