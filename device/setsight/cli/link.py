"""`setsight link`."""

from setsight.cli.invitation import print_qr_code
from setsight.cli.options import ConfigOption, serving_at
from setsight.cli.terminal import say
from setsight.sources import is_browser


def link(config: ConfigOption = None) -> None:
    """Print the web view's link and its QR code. On a Pi with the service, run it with sudo."""
    from setsight.app.link import configured_link
    from setsight.config.load import find_config, load_settings

    settings = load_settings(config)
    if is_browser(settings.camera.source):  # That turns the web view on, as it does for `watch`.
        settings = serving_at(settings, None)
    address, token = configured_link(settings.web, find_config(config))
    say(whole := address.link(token))
    if address.https_port:
        print_qr_code(whole)
