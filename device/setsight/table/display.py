"""What the loop asks of anything that shows the game."""

from collections.abc import Callable
from typing import Protocol

from setsight.arrays import Pixels
from setsight.table.state import Button, TableState

Press = Callable[[Button], None]
"""Given to a display that has buttons. Any thread may call it."""


class Display(Protocol):
    def show(self, state: TableState) -> None:
        """Called on each change, from any thread. It must neither block nor raise."""

    def preview(self, picture: Pixels) -> None:
        """The camera's frame, called in aim mode only. It must neither block nor raise, nor change the picture."""

    def close(self) -> None:
        """Switch everything off."""
