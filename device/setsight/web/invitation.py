"""Brings people to a page: by a QR code, or by opening their browser."""

import os
import sys
import threading
import webbrowser
from dataclasses import replace

from setsight.table.session import Session
from setsight.web.terminal_qr import qr_lines
from setsight.web.view import WebView


def invite(view: WebView, session: Session, link: str | None = None) -> None:
    """Show a link that is for other devices as a QR code, on the LCD and on a terminal."""
    if view.address.loopback:
        return
    link = link or view.link
    session.update(lambda state: replace(state, link=link))
    print_qr_code(link)


def print_qr_code(link: str) -> None:
    if sys.stderr.isatty():
        print(*qr_lines(link, sys.stderr), sep="\n", file=sys.stderr)


def open_in_browser(link: str) -> None:
    # Without a desktop, `webbrowser` would start a text browser in this terminal.
    if sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
