"""The page on which an owner points out the buttons of an app."""
