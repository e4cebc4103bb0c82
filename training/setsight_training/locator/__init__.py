"""Trains the locator: `python -m setsight_training.locator --help`."""
