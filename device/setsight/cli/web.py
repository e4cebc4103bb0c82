"""What changes for the appliance when it has a web view. Import this inside a command: it loads OpenCV."""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import segno

from setsight.arrays import Corners
from setsight.cli.sources import OpenSource
from setsight.clock import Clock
from setsight.sources.frame import Frame, Outage, Skipped
from setsight.table.session import Session
from setsight.web.view import WebView

_LONGEST_GAP = 2
"""Seconds. A longer gap in a recording is cut short."""


def invite(view: WebView, session: Session) -> None:
    """Show a link that is for other devices as a QR code, on the LCD and on a terminal."""
    if view.address.loopback:
        return
    session.update(lambda state: replace(state, link=view.link))
    if sys.stderr.isatty() and sys.stderr.encoding.lower() == "utf-8":
        segno.make_qr(view.link).terminal(sys.stderr, compact=True)


class RealTimeReplay:
    """A replay at the pace at which it was recorded, for people to watch."""

    live = False

    def __init__(self, source: OpenSource, clock: Clock = time) -> None:
        self._source, self._clock, self.description = source, clock, source.description

    def frames(self) -> Iterator[Frame | Outage | Skipped]:
        recorded, shown = None, 0.0
        for item in self._source.frames():
            if isinstance(item, Frame):
                if recorded is not None:
                    due = shown + min(item.time - recorded, _LONGEST_GAP)
                    self._clock.sleep(max(0, due - self._clock.monotonic()))
                recorded, shown = item.time, self._clock.monotonic()
            yield item

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        self._source.tune(frame, cards)

    def close(self) -> None:
        self._source.close()
