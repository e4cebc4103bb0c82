"""What the System page's work costs a running appliance, in time and resident memory. Linux only.

Usage: python -m benchmarks.system

The whole appliance, with the panel on fakes, runs in a process of its own on a table at the Pi camera's size.
It has 200 games, and a deck with 100 MB of pictures.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.soak import SIZE, Carousel
from harness.web.served import ask, eventually
from setsight.sources.frame import Frame

GAMES, PICTURES, RESTARTS = 200, 50, 10


class Paced(Carousel):
    def frames(self) -> Iterator[Frame]:
        for frame in super().frames():
            yield frame
            time.sleep(0.1)


def serve(folder: str) -> None:
    from harness.pi.panel import FakePi
    from setsight.app import appliance
    from setsight.cli.watch import run_appliance
    from setsight.config.settings import PanelSettings, Settings, WebSettings

    appliance.open_source = lambda *_: Paced(Path(folder), sys.maxsize)
    with FakePi():
        run_appliance(Settings(panel=PanelSettings(kind="gpio"), web=WebSettings(enabled=True, port=0)), True)


def stock(frames: Path) -> None:
    from harness.released_home import furnish
    from setsight.backup.home import in_use
    from setsight.match.store import GameStore
    from setsight.sim.scene import Setting, deal, draw_scene

    rng, home = np.random.default_rng(0), in_use()
    draw_scene(deal(12, rng), Setting(size=SIZE), rng).picture.tofile(frames / "0")
    furnish()
    home.settings.unlink()
    game = (store := GameStore(home.games)).load(1)
    for number in range(GAMES - 2):
        store.save(replace(game, key=str(number)))
    for number in range(PICTURES):
        (home.data / f"datasets/hearts/.pictures/{number}.jpg").write_bytes(rng.bytes(2_000_000))


def measure(link: str, process: Path) -> None:
    def restarted_by(*request: object) -> None:
        def is_back() -> bool:
            with suppress(OSError):
                return ask(link, "/api/about").json["run"] != before
            return False

        before = ask(link, "/api/about").json["run"]
        assert ask(link, *request).status == 200
        eventually(is_back)

    def step(name: str, work: Callable[[], object]) -> None:
        (process / "clear_refs").write_text("5")  # Resets the peak.
        start = time.monotonic()
        work()
        seconds = time.monotonic() - start
        eventually(lambda: ask(link, "/api/state").json["settled"] and ask(link, "/api/picture").status == 200)
        time.sleep(2)
        status = (process / "status").read_text()
        peak, after = (int(re.search(rf"{field}:\s*(\d+)", status)[1]) * 1024 / 1e6 for field in ("VmHWM", "VmRSS"))
        print(f"{name:14}{seconds:5.1f} s, peak {peak:.0f} MB, then {after:.0f} MB", flush=True)

    backups, camera_on = [], ("/api/system/camera", "PUT", json.dumps({"on": True}))
    step("watching", lambda: None)
    step(f"{RESTARTS} restarts", lambda: [(restarted_by(*camera_on), time.sleep(1)) for _ in range(RESTARTS)])
    step("the checks", lambda: ask(link, "/api/system/doctor", "POST").json[0])
    step("a backup", lambda: backups.append(ask(link, "/system/backup").body))
    step("a restore", lambda: restarted_by("/api/system/restore", "POST", backups[0]))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        os.environ["STATE_DIRECTORY"] = state
        stock(Path(folder))
        command = [sys.executable, "-c", "import sys, benchmarks.system as own; own.serve(sys.argv[1])", folder]
        with subprocess.Popen(command, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
            try:
                link = next(line for line in child.stderr if "the web view is at" in line).split()[-1]
                measure(link, Path(f"/proc/{child.pid}"))
            finally:
                child.terminate()


if __name__ == "__main__":
    main()
