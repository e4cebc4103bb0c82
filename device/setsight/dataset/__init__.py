"""Labelled crops on disk, and how well a model reads them."""
