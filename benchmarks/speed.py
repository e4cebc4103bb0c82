"""Times a whole read on one thread, a 2304x1296 array in and a Reading out, in turns with the baseline.

The real photos are scaled and padded to that size, and a frame's time is the median of five reads.

Usage: python -m benchmarks.speed DATA
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from benchmarks.baseline import Baseline
from benchmarks.stages import timed_stages
from harness.photos import labelled_photos
from setsight import Reader
from setsight.arrays import Array, Pixels
from setsight.config.settings import TableSettings
from setsight.sim.scene import Setting, deal, draw_scene
from setsight.sim.surfaces import SURFACES
from setsight.sources.frame import Frame
from setsight.table.watcher import Watcher

WIDTH, HEIGHT = 2304, 1296
REPEATS = 5
STILL_FRAMES = 40


def as_frame(picture: Pixels) -> Pixels:
    """Landscape, scaled to fit, and padded with the colour of its edge."""
    if picture.shape[0] > picture.shape[1]:
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
    scale = min(WIDTH / picture.shape[1], HEIGHT / picture.shape[0])
    fitted = cv2.resize(picture, None, fx=scale, fy=scale)[:HEIGHT, :WIDTH]
    frame = np.full((HEIGHT, WIDTH, 3), np.median(fitted[0], axis=0), np.uint8)
    frame[: fitted.shape[0], : fitted.shape[1]] = fitted
    return frame


def drawn_frame(cards: int, surface: str) -> Pixels:
    rng = np.random.default_rng(0)
    return draw_scene(deal(cards, rng), Setting(size=(WIDTH, HEIGHT), surface=surface), rng).picture


def busy_textures() -> Iterator[Pixels]:
    """Noise, checks and symbol-like ovals of several sizes, each alone and around three cards."""
    rng = np.random.default_rng(0)
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    inset = cv2.resize(drawn_frame(3, "wood"), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    for cell in (4, 8, 16, 32, 64):
        noise = rng.integers(0, 256, (HEIGHT // cell, WIDTH // cell, 3), np.uint8)
        checks = (x // cell + y // cell) % 2 == 0
        ovals = (x % (2 * cell) / cell - 1) ** 2 + (y % (4 * cell) / cell - 2) ** 2 / 4 < 0.5
        patterns = [np.where(mask[..., None], (60, 50, 200), 235).astype(np.uint8) for mask in (checks, ovals)]
        for texture in (cv2.resize(noise, (WIDTH, HEIGHT)), *patterns):
            yield texture.copy()
            texture[: HEIGHT // 2, : WIDTH // 2] = inset
            yield texture


def milliseconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return 1000 * (time.perf_counter() - start)


class Stopwatch:
    """Runs the baseline between frames, so that the machine's moods fall on both alike."""

    def __init__(self) -> None:
        self.reader, self._baseline = Reader(threads=1), Baseline()
        self.baseline_times: list[float] = []

    def tick(self) -> None:
        self.baseline_times.append(milliseconds(self._baseline.run))

    def reads(self, frames: list[Pixels]) -> Array:
        """Each frame's median time."""
        times = np.zeros((REPEATS, len(frames)))
        for repeat, index in np.ndindex(times.shape):
            if index % 8 == 0:
                self.tick()
            times[repeat, index] = milliseconds(self.reader.read, frames[index])
        return np.median(times, axis=0)

    def still_frames(self, pixels: Pixels) -> Array:
        """What `watch` spends on a frame once the table has settled. The frames differ by sensor noise."""
        rng = np.random.default_rng(0)
        noisy = [cv2.add(pixels, rng.integers(0, 5, pixels.shape, np.uint8)) for _ in range(8)]
        frames = [Frame(noisy[number % len(noisy)], number, number / 10) for number in range(10 + STILL_FRAMES)]
        watcher = Watcher(self.reader.read, TableSettings(), frames[0], count())
        self.tick()
        return np.array([milliseconds(watcher.see, frame) for frame in frames][-STILL_FRAMES:])

    def report(self, name: str, times: Array) -> float:
        baseline, median = np.median(self.baseline_times), float(np.median(times))
        self.baseline_times.clear()
        figures = (median, np.percentile(times, 95), times.max(), baseline, baseline / median)
        print(f"{name:34}{len(times):7}" + "".join(f"{figure:10.1f}" for figure in figures))
        return median


def print_stages(reader: Reader, frames: list[Pixels]) -> None:
    print(f"\n{'stage, in ms':34}{'frames':>7}{'median':>10}{'95%':>10}")
    with timed_stages() as take_times:
        rows = [(reader.read(frame), take_times())[1] for frame in frames]
    for stage in rows[0]:
        times = np.array([row[stage] for row in rows])
        print(f"{stage:34}{np.count_nonzero(times):7}{np.median(times):10.1f}{np.percentile(times, 95):10.1f}")


def print_start_up(frame: Pixels) -> None:
    print(f"\n{'a new process, in ms':41}{'median':>10}")
    # An installed package has its bytecode.
    run = partial(subprocess.check_output, env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""})
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(photo := f"{folder}/table.jpg", frame)
        for arguments in (["--help"], ["solve", photo]):
            command = [sys.executable, "-m", "setsight", *arguments]
            times = [milliseconds(run, command) for _ in range(REPEATS + 2)]
            print(f"{arguments[0]:41}{np.median(times):10.0f}")


def main(data: Path) -> None:
    cv2.setNumThreads(1)
    watch = Stopwatch()
    columns = ("median", "95%", "slowest", "baseline", "times")
    print(f"{'in ms':34}{'frames':>7}" + "".join(f"{column:>10}" for column in columns))
    drawn = {cards: [drawn_frame(cards, surface) for surface in SURFACES] for cards in (12, 27, 81)}
    frames = [as_frame(picture) for picture, _ in labelled_photos(data)] if data.is_dir() else drawn[12]
    median = watch.report("real photos" if data.is_dir() else f"drawn: {data} is not here", watch.reads(frames))
    for size in ((WIDTH, HEIGHT), (1920, 1080)):
        stills = [watch.still_frames(cv2.resize(frame, size)) for frame in frames[::7]]
        watch.report(f"a still frame in watch, {size[0]} wide", np.concatenate(stills))
    by_count = {cards: watch.report(f"{cards} drawn cards", watch.reads(some)) for cards, some in drawn.items()}
    watch.report("busy textures", busy := watch.reads(list(busy_textures())))
    print(f"\n81 cards take {by_count[81] / by_count[12]:.1f} times as long as 12, for {81 / 12} times the cards.")
    print(f"The busiest texture takes {busy.max() / median:.1f} times the median of the first row.")
    print_stages(watch.reader, frames)
    print_start_up(frames[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
