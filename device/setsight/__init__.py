"""Reads the card game SET: `Reader().read("table.jpg")` gives the cards, the sets and a verdict.

docs/reference/api.md lists the public names. The rest is internal.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from setsight.errors import SetsightError
from setsight.game import Card, Rules, find_sets

if TYPE_CHECKING:
    from setsight.app.follow import follow
    from setsight.vision.reader import Reader
    from setsight.vision.reading import Doubt, Reading, SeenCard, Verdict

__version__ = "0.1.0"
__all__ = ["Card", "Doubt", "Reader", "Reading", "Rules", "SeenCard", "SetsightError", "Verdict", "find_sets", "follow"]

# onnxruntime reads this once, when it is imported. Every module of ours passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Without this, a webcam on Windows can take minutes to open. It counts only if it is set before OpenCV is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")


def __getattr__(name: str) -> Any:
    """Load OpenCV and onnxruntime only for callers that read pictures."""
    if name not in __all__:
        raise AttributeError(f"module 'setsight' has no attribute {name!r}")
    module = {"Reader": "vision.reader", "follow": "app.follow"}.get(name, "vision.reading")
    return getattr(import_module(f"setsight.{module}"), name)
