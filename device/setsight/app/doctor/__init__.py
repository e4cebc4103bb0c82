"""The checks of `setsight doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    outcome: Literal["ok", "note", "skip", "FAIL"]
    subject: str
    text: str
    """For a failure, the cause and the remedy."""
