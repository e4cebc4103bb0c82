"""What the two displays share of the luma library."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from setsight.errors import PanelError, how_to_install
from setsight.panel.drivers.pins import reason

NO_OPERATION = 0x00
"""To both chips. luma keeps each device until exit, so a new one is made only once this has gone through."""


@contextmanager
def named_failure(part: str) -> Iterator[None]:
    """Turns whatever a library raises into a PanelError that names the part."""
    try:
        yield
    except PanelError:
        raise
    except Exception as error:
        raise PanelError(
            f"{part}: {reason(error)}: check its settings, or set panel.{part.lower()}.enabled = false"
        ) from error


def import_luma(part: str, module: str) -> ModuleType:
    try:
        return importlib.import_module(f"luma.{module}")
    except ImportError as error:
        raise PanelError(f"{part}: cannot import {error.name or 'luma'}. {how_to_install('pi')}") from error
