"""`setsight link`."""

import io
import sys

from setsight.cli.options import ConfigOption, serving_at
from setsight.cli.terminal import say

# The code is drawn in its light modules, so it needs a dark background whatever the terminal's theme.
_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def link(config: ConfigOption = None) -> None:
    """Print the web view's link and its QR code. On a Pi with the service, run it with sudo."""
    from setsight.app.link import configured_link
    from setsight.config.load import find_config, load_settings

    settings = load_settings(config)
    if settings.camera.source.lower() == "browser":  # That turns the web view on, as it does for `watch`.
        settings = serving_at(settings, None)
    address, token = configured_link(settings.web, find_config(config))
    say(address.link(token))
    if not address.loopback:
        say(*_qr_code(address.link(token)))


def _qr_code(text: str) -> list[str]:
    import segno

    drawn, has_blocks = io.StringIO(), sys.stdout.encoding.lower() == "utf-8"
    segno.make_qr(text).terminal(drawn, compact=has_blocks)
    lines = drawn.getvalue().splitlines()
    return [f"{_WHITE_ON_BLACK}{line}{_PLAIN}" for line in lines] if has_blocks and sys.stdout.isatty() else lines
