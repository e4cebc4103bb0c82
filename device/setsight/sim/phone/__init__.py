"""A simulated SET app for a phone."""
