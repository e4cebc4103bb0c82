"""A game night: players and scores, timed hints, the opponent, the recap and the stored games."""
