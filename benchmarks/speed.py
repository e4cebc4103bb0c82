"""Times a whole read on one thread: a 2304x1296 array in, a Reading out.

Usage: python -m benchmarks.speed DATA
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from benchmarks.photos import labelled_photos
from setsight import Reader
from setsight.arrays import Pixels
from setsight.sim.scene import Setting, deal, draw_scene
from setsight.sim.surfaces import SURFACES

WIDTH, HEIGHT = 2304, 1296
REPEATS = 5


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


def report(name: str, reader: Reader, frames: list[Pixels]) -> None:
    seconds = np.zeros((REPEATS, len(frames)))
    for repeat, index in np.ndindex(seconds.shape):
        start = time.perf_counter()
        reader.read(frames[index])
        seconds[repeat, index] = time.perf_counter() - start
    each = 1000 * np.median(seconds, axis=0)
    print(f"{name:34}{len(each):3} frames: median {np.median(each):.0f} ms, slowest {each.max():.0f} ms,", end=" ")
    print(f"{(each >= 50).sum()} at 50 ms or more")


def main(data: Path) -> None:
    cv2.setNumThreads(1)
    reader = Reader(threads=1)
    for cards in (12, 81):
        report(f"{cards} cards, each drawn surface", reader, [drawn_frame(cards, surface) for surface in SURFACES])
    if not data.is_dir():
        print(f"Skipped the real photos: {data} is not here.")
        return
    frames = [(as_frame(picture), len(labels["cards"])) for picture, labels in labelled_photos(data)]
    report("real photos of 12 cards", reader, [frame for frame, cards in frames if cards == 12])
    report("all real photos", reader, [frame for frame, _ in frames])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
