"""A table with no set."""

from setsight import Card

# Any set that differs in an attribute needs all three of its values, and these use only two of each.
NO_SET = [
    Card(number, color, fill, shape)
    for number in (2, 3)
    for color in ("red", "purple")
    for fill in ("striped", "open")
    for shape in ("oval", "diamond")
][:12]
