"""Reads the card game SET: `Reader().read("table.jpg")` gives the cards, the sets and a verdict."""

import os
from typing import TYPE_CHECKING, Any

from setsight import _moved
from setsight.errors import SetsightError
from setsight.game import Card, find_sets

if TYPE_CHECKING:
    from setsight.vision.reader import Reader
    from setsight.vision.reading import Reading

__all__ = ["Card", "Reader", "Reading", "SetsightError", "find_sets"]

# onnxruntime reads this once, when it is imported. Every module of ours passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
_moved.install()


def __getattr__(name: str) -> Any:
    """Load OpenCV and onnxruntime only for callers that read pictures."""
    if name == "Reader":
        from setsight.vision.reader import Reader

        return Reader
    if name == "Reading":
        from setsight.vision.reading import Reading

        return Reading
    raise AttributeError(f"module 'setsight' has no attribute {name!r}")
