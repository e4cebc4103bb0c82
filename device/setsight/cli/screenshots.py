"""A phone as a source of frames, and the options that choose one."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from setsight.cli.options import not_empty
from setsight.cli.terminal import complain

if TYPE_CHECKING:
    from setsight.table.sources.frame import Frame
    from setsight.vision.reading import Corners

PHONE = "phone"


SourceOrPhoneOption = Annotated[
    str | None,
    typer.Option(
        "--source",
        metavar="S",
        callback=not_empty,
        help="`picamera`, a webcam number, a stream URL, a video, a folder of frames, `sim`, or `phone`.",
    ),
]
SerialOption = Annotated[
    str | None,
    typer.Option("--serial", metavar="S", callback=not_empty, help="Which phone, as `adb devices` lists them."),
]


def is_phone(source: str) -> bool:
    return source.lower() == PHONE


def source_with(serial: str | None, source: str | None) -> str | None:
    """A serial implies the phone."""
    if serial is None:
        return source
    if source is not None and not is_phone(source):
        raise typer.BadParameter("only --source phone has one", param_hint="--serial")
    return PHONE


class Screenshots:
    """Full-size screenshots, at most `fps` a second. Puts nothing on the phone."""

    live = True

    def __init__(self, serial: str | None, fps: float) -> None:
        from setsight.phone.adb.connect import connect

        self._link, self._fps = connect(serial, fast=False, notice=complain), fps
        self.description = f"the {self._link.description}"

    def frames(self) -> Iterator["Frame"]:
        from setsight.table.sources.frame import Frame
        from setsight.table.sources.pace import Pace

        pace = Pace(self._fps, time)
        for number in count():
            pace.wait(at_most=1 / self._fps + 1)
            screen = self._link.screenshot()
            yield Frame(screen.pixels, number, screen.time)

    def tune(self, frame: "Frame", cards: Sequence["Corners"]) -> None:
        """A screen has nothing to adjust."""

    def close(self) -> None:
        self._link.close()
