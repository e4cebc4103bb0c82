"""The commands that need no picture."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., None], ...] = ()
