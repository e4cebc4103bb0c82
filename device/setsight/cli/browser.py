"""Opens a page in the user's browser, where there is one."""

import os
import sys
import threading
import webbrowser


def open_in_browser(link: str) -> None:
    # Without a desktop, `webbrowser` would start a text browser in this terminal.
    if sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
