"""What viewers of the web view cost the loop: frame rate, time and resident memory. Linux only.

Usage: python -m benchmarks.viewers [ROUNDS]

The whole appliance, with the panel on fakes, runs in a process of its own on a simulated game at the Pi camera's size.
It goes round the same frames, lap after lap. Laps with no viewer take turns with laps with ten, one of which asks for
pictures and never reads them. In the last laps, photos are uploaded too. The viewers run on the same computer.
"""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import cv2
import numpy as np

from benchmarks.soak import SIZE, Carousel, megabytes
from harness.web.served import connect, headers_for, raw_request
from setsight.sources.frame import Frame, FrameLimiter

FPS, LAP, VIEWERS = 10, 100, 10
FIRST_FRAME = 60  # The deal is nearly over.
UPLOADS = {"12 MP JPEG": ((4032, 3024), ".jpg"), "50 MP PNG": ((8160, 6120), ".png")}
Client = Callable[[threading.Event], None]


class TimedCarousel(Carousel):
    """Paced like a camera. After each lap it prints what it measured, and waits to be told to go on."""

    def frames(self) -> Iterator[Frame]:
        frames = super().frames()
        while sys.stdin.readline():
            pace, starts, busy, processor = FrameLimiter(FPS, time), [], [], time.process_time()
            Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
            for frame in islice(frames, LAP):
                pace.wait()
                starts.append(time.monotonic())
                yield frame
                busy.append(time.monotonic() - starts[-1])
            lap = {
                "fps": (LAP - 1) / (starts[-1] - starts[0]),
                "ms a frame": 1000 * statistics.mean(busy),
                "longest gap, ms": 1000 * np.diff(starts).max(),
                "% of a core": 100 * (time.process_time() - processor) / (time.monotonic() - starts[0]),
                "MB": megabytes("VmRSS"),
                "peak MB": megabytes("VmHWM"),
            }
            print("lap", json.dumps(lap), file=sys.stderr, flush=True)


def serve(folder: str) -> None:
    from harness.pi.panel import FakePi
    from setsight.app import appliance
    from setsight.cli.watch import run_appliance
    from setsight.config.settings import PanelSettings, Settings, WebSettings

    appliance.open_source = lambda *_: TimedCarousel(Path(folder), sys.maxsize)
    with FakePi():
        run_appliance(Settings(panel=PanelSettings(kind="gpio"), web=WebSettings(enabled=True, port=0)), True)


def follow(link: str, viewer: str, what: str, answers: list[str], stop: threading.Event) -> None:
    """Asks for each new picture or state, as the page does."""
    tag, headers = "", headers_for(link) | {"Setsight-Viewer": viewer}
    with closing(connect(link)) as connection:
        while not stop.is_set():
            connection.request("GET", f"/api/{what}?after={tag}", headers=headers)
            body = (response := connection.getresponse()).read()
            assert response.status in (200, 204), body
            if response.status == 200:
                tag = response.headers["Picture-Tag"] or json.loads(body)["tag"]
                answers.append(what)


def stall(link: str, stop: threading.Event) -> None:
    with socket.create_connection(("127.0.0.1", urlsplit(link).port)) as connection:
        connection.sendall(500 * raw_request(link, "GET", "/api/picture"))
        stop.wait()


def upload(link: str, content: bytes, stop: threading.Event) -> None:
    while not stop.wait(1):
        with closing(connect(link)) as connection:
            connection.request("POST", "/api/photos", content, headers_for(link) | {"Setsight-Viewer": "0"})
            assert json.loads(connection.getresponse().read())["board"]["things"]


@contextmanager
def at_work(clients: list[Client]) -> Iterator[None]:
    stop = threading.Event()
    with ExitStack() as started:
        for client in clients:
            (thread := threading.Thread(target=client, args=[stop])).start()
            started.callback(thread.join)
        started.callback(stop.set)
        yield


def measure(child: subprocess.Popen[str], photos: dict[str, bytes], rounds: int) -> None:
    def line_with(words: str) -> str:
        return next(line for line in child.stderr if words in line).partition(words)[2].strip()

    def lap(name: str, clients: list[Client]) -> dict[str, Any]:
        answers.clear()
        with at_work(clients):
            print(file=child.stdin, flush=True)
            figures = json.loads(line_with("lap "))
        figures["pictures a viewer"] = answers.count("picture") / (VIEWERS - 1)
        print(f"{name:24}" + ", ".join(f"{value:.1f} {unit}" for unit, value in figures.items()), flush=True)
        return figures

    link, answers = line_with("the web view is at"), []
    viewers: list[Client] = [partial(stall, link)]
    for viewer in range(VIEWERS - 1):
        viewers += [partial(follow, link, str(viewer), what, answers) for what in ("picture", "state")]
    lap("warming up", [])
    kinds = {"no viewer": [], f"{VIEWERS} viewers": viewers}
    laps = [{name: lap(name, clients) for name, clients in kinds.items()} for _ in range(rounds)]
    for name, content in photos.items():
        lap(f"and a {name}", [*viewers, partial(upload, link, content)])
    lap("no viewer again", [])
    for name in kinds:
        medians = {unit: statistics.median(both[name][unit] for both in laps) for unit in laps[0][name]}
        print(f"median, {name:16}" + ", ".join(f"{value:.1f} {unit}" for unit, value in medians.items()))


def main(rounds: int = 5) -> None:
    from setsight.sim.game import SimulatedGame

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        os.environ["STATE_DIRECTORY"] = state
        for number, shot in enumerate(islice(SimulatedGame(0, SIZE).shots(), FIRST_FRAME, FIRST_FRAME + LAP)):
            shot.picture.tofile(f"{folder}/{number:05}")
        photos = {
            name: cv2.imencode(suffix, cv2.resize(shot.picture, size))[1].tobytes()
            for name, (size, suffix) in UPLOADS.items()
        }
        print(f"{LAP} frames a lap, {SIZE[0]}x{SIZE[1]} at {FPS} fps, on {os.cpu_count()} cores")
        command = [sys.executable, "-c", "import sys, benchmarks.viewers as own; own.serve(sys.argv[1])", folder]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as child:
            measure(child, photos, rounds)
            child.communicate()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
