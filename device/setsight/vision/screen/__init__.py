"""Reading a screenshot, where cards are upright rectangles of one size and inks are flat colours."""
