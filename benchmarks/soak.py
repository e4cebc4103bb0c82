"""Resident memory of the whole appliance over a long run, with the real luma and rpi-lgpio on fakes. Linux only.

Usage: python -m benchmarks.soak [FRAMES]

A simulated game is recorded at the Pi camera's size, and then replayed round and round in a process of its own,
with players, the opponent and stored games.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path

import numpy as np

from setsight.sources.frame import Frame

SIZE = (2304, 1296)
RECORDED_FRAMES = 220  # 2 GB, undecoded so that replaying them is quick
SAMPLES = 10


def megabytes(field: str) -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


class Carousel:
    """Like the Pi camera, it hands over a fresh copy of each frame."""

    live, description = True, "a recorded game, round and round"

    def __init__(self, folder: Path, frames: int) -> None:
        self._files, self._frames = sorted(folder.iterdir()), frames

    def frames(self) -> Iterator[Frame]:
        for number in range(self._frames):
            pixels = np.fromfile(self._files[number % len(self._files)], np.uint8).reshape(*SIZE[::-1], 3)
            yield Frame(pixels, number, number / 10)
            if (number + 1) % (self._frames // SAMPLES) == 0:
                print(f"frame {number + 1:6}: {megabytes('VmRSS'):.0f} MB resident", file=sys.stderr)

    def tune(self, frame: Frame, cards: object) -> None:
        pass

    def close(self) -> None:
        pass


def replay(folder: Path, frames: int) -> None:
    from setsight.app import appliance
    from setsight.cli.watch import run_appliance
    from setsight.config.settings import GameSettings, PanelSettings, Settings
    from tests.fakes.panel import FakePi

    appliance.open_source = lambda *_: Carousel(folder, frames)
    game = GameSettings(players=["Ann@top", "Ben@bottom"], opponent="easy", keep=True)
    panel = PanelSettings(kind="gpio", buzzer={"enabled": True})
    with FakePi(panel), tempfile.TemporaryFile("w+") as log, redirect_stdout(log):
        run_appliance(Settings(panel=panel, game=game), as_json=True)
        log.seek(0)
        print(f"{sum(1 for _ in log)} boards; peak {megabytes('VmHWM'):.0f} MB", file=sys.stderr)


def main(frames: int = 50_000) -> None:
    from setsight.sim.game import SimulatedGame

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        os.environ["STATE_DIRECTORY"] = state
        for number, shot in enumerate(islice(SimulatedGame(0, SIZE).shots(), RECORDED_FRAMES)):
            shot.picture.tofile(f"{folder}/{number:05}")
        child = "import sys, pathlib, benchmarks.soak as soak; soak.replay(pathlib.Path(sys.argv[1]), int(sys.argv[2]))"
        subprocess.run([sys.executable, "-c", child, folder, str(frames)], check=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
