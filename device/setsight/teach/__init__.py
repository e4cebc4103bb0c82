"""Teaches a model a new deck or app: cuts the cards out, proposes their labels, and installs the result."""
