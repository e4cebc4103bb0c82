"""Names for the kinds of array that pass between modules."""

from typing import Any, Self, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = NDArray[Any]
"""uint8: height x width x 3 in OpenCV's BGR order, or height x width for one plane."""
Quad: TypeAlias = NDArray[Any]
"""4 x 2 corners, in order around a card. The first two span one of its long sides."""
Corners = tuple[tuple[float, float], ...]
"""Four points in order around a card, in pixels of the upright picture at its full size."""


class Rows:
    """A base for dataclasses whose fields are arrays of one length. An index picks those rows from each."""

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))
