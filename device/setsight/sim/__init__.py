"""Drawn decks and tables with known truth: for the demo, tests and training."""
