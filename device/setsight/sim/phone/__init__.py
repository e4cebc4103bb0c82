"""A simulated Android phone that runs a SET app, and that the real adb talks to."""
