"""A web view on a free loopback port, whose table the test sets."""

import http.client
import json
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import numpy as np

from setsight.config.settings import CameraSettings, Settings, WebSettings
from setsight.sources.frame import Frame
from setsight.table.session import Session
from setsight.web.view import open_web_view
from tests.panel.tables import HEIGHT, WIDTH

PATIENCE = 60


class Served:
    def __init__(self, read, fps=0.2, camera=None, **web):
        """At the lowest `fps`, a busy machine is least likely to make the picture stale."""
        self._camera, self._browser = CameraSettings(fps=fps), camera
        self.session, self._read, self._web, self.port = Session(), read, web, 0
        self._opened = ExitStack()
        self.start()

    def start(self):
        settings = Settings(camera=self._camera, web=WebSettings(port=self.port, **self._web))
        self.view = self._opened.enter_context(open_web_view(settings, self.session, self._read, camera=self._browser))
        self.port = self.view.address.port
        self.url = f"http://127.0.0.1:{self.port}/"

    def close(self):
        self._opened.close()

    def show(self, state):
        self.session.update(lambda _: state)

    def film(self, color=(90, 140, 60)):
        self.session.pass_on(Frame(np.full((HEIGHT, WIDTH, 3), color, np.uint8), 0, 0))

    def ask(self, path, method="GET", body=None, **headers):
        return ask(self.port, path, method, body, **headers)

    def upload(self, content, query=""):
        return self.ask(f"/api/photos{query}", "POST", content)


def ask(port, path, method="GET", body=None, **headers):
    """A header's name has underscores for its hyphens, and None leaves it out."""
    headers = {name.replace("_", "-"): value for name, value in {"Setsight_Viewer": "test", **headers}.items() if value}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        content = response.read()
    parsed = json.loads(content) if response.headers["Content-Type"] == "application/json" else None
    text = content.decode(errors="replace")
    return SimpleNamespace(status=response.status, headers=response.headers, body=content, text=text, json=parsed)


def eventually(probe):
    """The first true value that it gives."""
    give_up = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return value
