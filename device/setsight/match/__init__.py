"""A game night: the loop, each game's log, timed hints, the opponent, the recap and the stored games."""
