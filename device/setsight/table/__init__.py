"""Follows a real table: frames in, a TableState out."""
