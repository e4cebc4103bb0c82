"""Brings people to a page: by its link, by a QR code, or by opening their browser."""

import os
import sys
import threading
import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING

from setsight.cli.terminal import complain, plain_console, say

if TYPE_CHECKING:
    from setsight.web.server import WebServer

_SET_BY_SYSTEMD = ("INVOCATION_ID", "JOURNAL_STREAM", "NOTIFY_SOCKET")
_CERTIFICATE_ADVICE = "a phone will warn that the connection is not private: choose Advanced or Show Details, and go on"
# By whether the upper and the lower module are dark.
_HALF_BLOCKS = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


def invite(server: "WebServer", sentence: str, tell: Callable[[str], None] = say, browser: bool = False) -> None:
    """`sentence` has {link} in it, and is given to `tell`. With `browser`, this computer's is opened too."""
    address = server.address
    if _under_systemd():  # People are asked to read the journal and to pass it on.
        tell(sentence.format(link=address.link(None)))
        if server.link != address.link(None):
            complain("the link's token is kept out of the journal: `setsight link` prints it, with sudo on a Pi")
    else:
        tell(sentence.format(link=server.link))
        if server.own_link != server.link:
            complain(f"on this computer, open {server.own_link}")
        if address.https_port:
            complain(_CERTIFICATE_ADVICE)
            if sys.stderr.isatty():
                print_qr_code(server.link, stderr=True)
    # Without a desktop, `webbrowser` would start a text browser in this terminal.
    desktop = sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if browser and desktop:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(server.one_time_link(),), daemon=True).start()


def _under_systemd() -> bool:
    """A desktop's terminal inherits systemd's variables too, but a service has no terminal."""
    if not any(name in os.environ for name in _SET_BY_SYSTEMD):
        return False
    if os.environ.get("JOURNAL_STREAM") in [f"{stream.st_dev}:{stream.st_ino}" for stream in map(os.fstat, (1, 2))]:
        return True
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return not sys.stderr.isatty()
    return False


def print_qr_code(link: str, stderr: bool = False) -> None:
    """Through rich, which knows how to colour each kind of terminal. The light modules are the ones that are drawn."""
    import segno
    from rich.text import Text

    console, rows = plain_console(stderr), list(segno.make_qr(link).matrix_iter())
    if console.encoding.startswith("utf"):
        pairs = (zip(upper, lower, strict=True) for upper, lower in zip(rows[::2], [*rows[1::2], rows[0]], strict=True))
        code = Text("\n".join("".join(_HALF_BLOCKS[pair] for pair in line) for line in pairs))
    else:
        code = Text("\n".join("".join("  " if dark else "##" for dark in row) for row in rows))
        code.highlight_regex("#+", "on bright_white")
    console.print(code, style="bright_white on black", soft_wrap=True)
