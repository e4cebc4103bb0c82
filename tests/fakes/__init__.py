"""Strict stand-ins for hardware, at the lowest layer, so that the real libraries run above them."""
