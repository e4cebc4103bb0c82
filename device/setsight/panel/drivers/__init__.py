"""The panel's hardware, part by part. Nothing here knows the game, or starts a thread."""
