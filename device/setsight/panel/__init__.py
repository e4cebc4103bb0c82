"""LEDs, matrix, LCD and buttons: a TableState in, button presses out."""
