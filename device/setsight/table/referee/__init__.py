"""Judges each claim and keeps the count. It is pure, and its memory alters no reading."""
