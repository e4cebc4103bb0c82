"""Does what the service does, with no camera or panel. Its argument is a folder with frames and a config."""

import ssl
import sys
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from setsight import Reader
from setsight.cli import app
from setsight.config.load import load_settings
from setsight.config.page_settings import PageSettings, settings_path
from setsight.table.session import Session
from setsight.web.guard import VIEWER_HEADER
from setsight.web.token import load_token, token_path
from setsight.web.view import open_web_view


def main(folder):
    config = folder / "config.toml"
    app(["watch", "--config", str(config), "--source", str(folder), "--json", "--keep"], standalone_mode=False)
    load_token(token_path())  # A view on loopback makes none.

    settings = load_settings(config)
    page = PageSettings(settings, lambda: ["table"], settings_path())
    with open_web_view(settings, Session(), Reader().read, page_settings=page) as view:
        unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
        browser = HTTPSConnection(urlsplit(view.serve_https()).netloc, context=unchecked, timeout=20)
        headers = {"Content-Type": "application/json", VIEWER_HEADER: "test"}
        browser.request("PUT", "/api/settings/camera.mains_hz", '{"value": 60}', headers)
        assert browser.getresponse().status == 204


if __name__ == "__main__":
    main(Path(sys.argv[1]))
