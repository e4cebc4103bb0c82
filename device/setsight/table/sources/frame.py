"""What every source of frames gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from setsight.arrays import Pixels
from setsight.vision.load import Picture
from setsight.vision.reading import Corners


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Pixels
    """Never written to again, so another thread may keep it."""
    number: int
    """From 0. In a replay it is the place in the folder or video, so a skipped frame leaves a gap."""
    time: float
    """Seconds on the source's own clock."""
    full_size: tuple[int, int] | None = None
    """The width and height of a file so large that `pixels` is a reduced copy."""
    few_colors: bool = False

    @property
    def size(self) -> tuple[int, int]:
        return self.full_size or (self.pixels.shape[1], self.pixels.shape[0])

    @property
    def picture(self) -> Picture:
        return Picture(self.pixels, *self.size, few_colors=self.few_colors)


@dataclass(frozen=True)
class Outage:
    """No picture, for now. A source that is trying to recover gives one at least every few seconds."""

    cause: str


@dataclass(frozen=True)
class Skipped:
    """One bad frame in a replay."""

    cause: str


class Source(Protocol):
    """Raises SourceError, on opening or from `frames`, when it cannot go on."""

    def frames(self) -> Iterator[Frame | Outage | Skipped]: ...

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        """Told after each read of a still table where the cards are, if any, so that a camera can adjust to them."""

    def close(self) -> None: ...
