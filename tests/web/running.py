"""The whole appliance on a thread, with a camera that films some pictures and then stays on the last."""

import json
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from harness.web.served import PATIENCE, ask, eventually
from setsight.app import appliance
from setsight.app.signals import Stopped
from setsight.config.settings import Settings
from setsight.sources.frame import Frame


class Camera:
    live, description, is_open = True, "a camera", True

    def __init__(self, pictures):
        self._pictures = pictures

    def frames(self):
        for number in count():
            is_last = len(self._pictures) == 1
            yield Frame(self._pictures[0] if is_last else self._pictures.pop(0), number, number / 2)
            time.sleep(0.05 * is_last)

    def tune(self, frame, cards):
        pass

    def close(self):
        self.is_open = False


class Running:
    def __init__(self, monkeypatch, host="127.0.0.1", pictures=(), **sections):
        def open_source(*_):
            self.cameras.append(Camera(pictures))
            return self.cameras[-1]

        def alive(_):
            if self._stop.is_set():
                raise Stopped

        pictures = list(pictures) or [np.full((240, 320, 3), (90, 140, 60), np.uint8)]
        self.cameras, self._stop, servers = [], threading.Event(), queue.Queue()
        monkeypatch.setattr(appliance, "open_source", open_source)
        monkeypatch.setattr(appliance.Supervisor, "alive", alive)
        usual = {"camera": {"source": "0"}, "panel": {"kind": "none"}}
        settings = Settings.model_validate(usual | sections | {"web": {"enabled": True, "host": host, "port": 0}})
        self._thread = ThreadPoolExecutor(1)
        self._run = self._thread.submit(appliance.Appliance(settings, print, servers.put).run)
        self._run.add_done_callback(lambda _: servers.put(None))
        self.server = servers.get(timeout=PATIENCE) or self._run.result()
        """The first one. Its links outlast a restart."""
        self.link = self.server.link

    def close(self):
        self._stop.set()
        self._thread.shutdown()
        if not isinstance(self._run.exception(), Stopped):
            self._run.result()

    def ask(self, path, method="GET", body=None, **headers):
        return ask(self.link, path, method, json.dumps(body) if isinstance(body, dict) else body, **headers)

    def restarted_by(self, *request):
        """The request's answer, once setsight is back."""

        def run():
            try:
                return self.ask("/api/about").json["run"]
            except OSError:  # The old server had taken the request as it stopped.
                return before

        before = self.ask("/api/about").json["run"]
        answer = self.ask(*request)
        assert answer.status == 200, answer.text
        eventually(lambda: run() != before)
        return answer.json
