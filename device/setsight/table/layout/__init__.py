"""Which cards are in play, and in which row and column each lies."""
