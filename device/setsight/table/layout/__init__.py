"""Which cards are in play, and in which row and column each lies."""

from setsight.table.layout.in_play import lay_out

__all__ = ["lay_out"]
