"""The page on which a person checks the labels that are proposed for a deck."""
