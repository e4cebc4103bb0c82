"""Reads a photo: proposals, candidates, then the cards with their confidence."""
