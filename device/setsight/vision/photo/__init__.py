"""Reads a photo: where cards lie, their outlines, then their names and their confidence."""
