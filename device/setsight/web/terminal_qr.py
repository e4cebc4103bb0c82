"""A link as a QR code in a terminal."""

import io
from typing import TextIO

import segno

# The code is drawn in its light modules, so it needs a dark background whatever the terminal's theme.
_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def qr_lines(link: str, stream: TextIO) -> list[str]:
    """The lines to print on that stream."""
    drawn, has_blocks = io.StringIO(), stream.encoding.lower() == "utf-8"
    segno.make_qr(link).terminal(drawn, compact=has_blocks)
    lines = drawn.getvalue().splitlines()
    return [f"{_WHITE_ON_BLACK}{line}{_PLAIN}" for line in lines] if has_blocks and stream.isatty() else lines
