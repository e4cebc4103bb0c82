"""A fake Android phone that runs the simulated app, and that the real adb talks to."""
