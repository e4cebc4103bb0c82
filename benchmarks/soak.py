"""Resident memory of the whole appliance over a long run, with the real luma and rpi-lgpio on fakes. Linux only.

Usage: python -m benchmarks.soak [FRAMES]

A simulated game is recorded at the Pi camera's size, and then replayed round and round in a process of its own,
with players, the opponent and stored games. The light of an APA102 string is drawn into its frames as they go by.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from setsight.sources.frame import Frame

SIZE = (2304, 1296)
RECORDED_FRAMES = 220  # 2 GB, undecoded so that replaying them is quick
SAMPLES = 10
LEDS = [(x, y) for y in (500, 790, 1080) for x in range(300, 2200, 95)]
GLOW = 70
STILL_FRAMES = 70  # While the LEDs are found


def megabytes(field: str) -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


class String:
    """It takes the bytes of the SPI bus."""

    def __init__(self) -> None:
        self._words, self.frames_lit = np.zeros((len(LEDS), 4), np.uint8), 0
        self._fading = np.exp(-np.hypot(*np.mgrid[-GLOW:GLOW, -GLOW:GLOW]) / (GLOW / 4))[..., None]

    def transfer(self, data: bytes) -> None:
        self._words = np.frombuffer(data, np.uint8, 4 * len(LEDS), 4).reshape(-1, 4)

    def draw_into(self, pixels: np.ndarray) -> None:
        lit = [(place, word[1:] > 0) for place, word in zip(LEDS, self._words, strict=True) if word[1:].any()]
        self.frames_lit += bool(lit)
        for (x, y), channels in lit:
            around = pixels[y - GLOW : y + GLOW, x - GLOW : x + GLOW]
            around[:] = cv2.add(around, (255 * self._fading * channels).astype(np.uint8))
            cv2.circle(pixels, (x, y), 8, (255, 255, 255), cv2.FILLED)


class Carousel:
    """Like the Pi camera, it hands over a fresh copy of each frame."""

    live, description = True, "a recorded game, round and round"

    def __init__(self, folder: Path, frames: int, string: String) -> None:
        self._files, self._frames, self._string = sorted(folder.iterdir()), frames, string

    def frames(self) -> Iterator[Frame]:
        for number in range(self._frames):
            file = self._files[max(0, number - STILL_FRAMES) % len(self._files)]
            pixels = np.fromfile(file, np.uint8).reshape(*SIZE[::-1], 3)
            time.sleep(0.05 if number < STILL_FRAMES else 0.002)  # The string has a thread of its own.
            self._string.draw_into(pixels)
            yield Frame(pixels, number, number / 10)
            if (number + 1) % (self._frames // SAMPLES) == 0:
                lit, resident = self._string.frames_lit, megabytes("VmRSS")
                print(f"frame {number + 1:6}: {resident:.0f} MB resident, {lit} frames lit", file=sys.stderr)

    def tune(self, frame: Frame, cards: object) -> None:
        pass

    def close(self) -> None:
        pass


def replay(folder: Path, frames: int) -> None:
    from harness.pi.panel import FakePi
    from setsight.app import appliance
    from setsight.cli.watch import run_appliance
    from setsight.config.settings import STRIP_SPI, GameSettings, PanelSettings, Settings

    string = String()
    appliance.open_source = lambda *_: Carousel(folder, frames, string)
    game = GameSettings(players=["Ann@top", "Ben@bottom"], opponent="easy", keep=True)
    panel = PanelSettings(kind="gpio", buzzer={"enabled": True}, strip={"kind": "apa102", "length": len(LEDS)})
    with FakePi(panel) as pi, tempfile.TemporaryFile("w+") as log, redirect_stdout(log):
        pi.spi.devices[STRIP_SPI] = string.transfer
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
