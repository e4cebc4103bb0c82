"""Worse copies of a labelled photo, made in memory."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from harness.photos import Labels
from setsight.arrays import Array, Pixels
from setsight.vision.geometry import axes, contains


@dataclass(frozen=True)
class Photo:
    pixels: Pixels
    labels: Labels
    cards: Array
    """Where the cards lie in the photo as taken, as quads. Alterations take their scale from them."""
    cut: tuple[int, ...] = ()
    """Which labelled cards the frame now cuts."""

    @property
    def size(self) -> Array:
        return np.array(self.pixels.shape[1::-1])

    @property
    def card_length(self) -> float:
        return float(np.median(np.linalg.norm(axes(self.cards)[0], axis=1))) if len(self.cards) else self.size.max() / 6


Alteration = Callable[[Photo, Generator], Photo]


def _warped(photo: Photo, warp: Array, size: tuple[int, int]) -> Photo:
    def moved(mark: list[Any]) -> list[Any]:
        x, y = cv2.perspectiveTransform(np.array([[mark[:2]]]) * photo.size, warp)[0, 0] / size
        return [x, y, *mark[2:]]

    ground = np.median(photo.pixels[::9, ::9], axis=(0, 1)).tolist()
    marks = {key: list(map(moved, photo.labels[key])) for key in ("cards", "ignore")}
    pixels = cv2.warpPerspective(photo.pixels, warp, size, borderValue=ground)
    return replace(photo, pixels=pixels, labels={**photo.labels, **marks})


def _turned(photo: Photo, rng: Generator) -> Photo:
    turn = cv2.getRotationMatrix2D(tuple(photo.size / 2), rng.uniform(0, 360), 1)
    grown = np.abs(turn[:, :2]) @ photo.size
    turn[:, 2] += (grown - photo.size) / 2
    return _warped(photo, np.vstack([turn, (0, 0, 1)]), (int(grown[0]), int(grown[1])))


def _tilted(photo: Photo, rng: Generator) -> Photo:
    """About 35 degrees more, away from any of the four sides."""
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    leaning = np.array([(0.13, 0), (0.87, 0), (1, 0.75), (0, 0.75)])
    if rng.random() < 0.5:
        leaning = (leaning * (1, -1) + (0, 0.75))[::-1]
    if rng.random() < 0.5:
        leaning = leaning[[0, 3, 2, 1], ::-1]
    warp = cv2.getPerspectiveTransform(*(np.array([square, leaning]) * photo.size).astype(np.float32))
    width, height = (leaning.max(axis=0) * photo.size).astype(int).tolist()
    return _warped(photo, warp, (width, height))


def _cut_by_the_frame(photo: Photo, rng: Generator) -> Photo:
    """One side moves in until it takes 15% to 60% of the outermost card."""
    if not len(photo.cards):
        return photo
    axis, from_the_end = int(rng.integers(2)), rng.random() < 0.5
    depths = photo.size[axis] - photo.cards[..., axis] if from_the_end else photo.cards[..., axis]
    outermost = depths[depths.min(axis=1).argmin()]
    lost = max(0, round(outermost.min() + rng.uniform(0.15, 0.6) * np.ptp(outermost)))
    shift, size = np.eye(3), photo.size
    shift[axis, 2] = 0 if from_the_end else -lost
    size[axis] -= lost
    points = np.array([mark[:2] for mark in photo.labels["cards"]]).reshape(-1, 2) * photo.size
    cut = np.flatnonzero(contains(photo.cards[depths.min(axis=1) < lost], points).any(axis=0))
    return replace(_warped(photo, shift, tuple(size.tolist())), cut=tuple(cut.tolist()))


def _repainted(change: Callable[[Photo, Generator], Pixels]) -> Alteration:
    return lambda photo, rng: replace(photo, pixels=change(photo, rng))


def _relit(blue: float, green: float, red: float) -> Alteration:
    return _repainted(lambda photo, rng: cv2.transform(photo.pixels, np.diag([blue, green, red])))


def _shrunk(photo: Photo, rng: Generator) -> Pixels:
    scale = min(1, 80 / photo.card_length)
    return cv2.resize(photo.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _far_away(photo: Photo, rng: Generator) -> Photo:
    """The shrunken photo somewhere in a frame of the Pi camera's size."""
    small = replace(photo, pixels=_shrunk(photo, rng))
    frame, shift = np.maximum(small.size, (2304, 1296)), np.eye(3)
    shift[:2, 2] = rng.integers(frame - small.size + 1)
    return _warped(small, shift, tuple(frame.tolist()))


def _blurred(photo: Photo, rng: Generator) -> Pixels:
    return cv2.GaussianBlur(photo.pixels, (0, 0), photo.card_length / 100)


def _noisy(photo: Photo, rng: Generator) -> Pixels:
    noise = 12 * rng.standard_normal(photo.pixels.shape, np.float32)
    return cv2.add(photo.pixels, noise, dtype=cv2.CV_8U)


def _saved(quality: int, gain: float = 1) -> Alteration:
    def as_jpeg(photo: Photo, rng: Generator) -> Pixels:
        pixels = cv2.convertScaleAbs(photo.pixels, alpha=gain)
        return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)

    return _repainted(as_jpeg)


def _shadowed(photo: Photo, rng: Generator) -> Pixels:
    """A band two cards wide and half as bright, whose edges fade over a third of a card."""
    y, x = np.ogrid[: photo.size[1], : photo.size[0]]
    angle, (centre_x, centre_y) = rng.uniform(0, np.pi), rng.uniform(0.3, 0.7, 2) * photo.size
    distance = np.abs((x - centre_x) * np.cos(angle) + (y - centre_y) * np.sin(angle)) / photo.card_length
    light = 0.5 + 0.5 * np.clip(3 * (distance - 1) + 0.5, 0, 1)
    return (photo.pixels * light[..., None].astype(np.float32)).astype(np.uint8)


CLEAN = "as taken"
ALTERATIONS: dict[str, Alteration] = {
    CLEAN: lambda photo, rng: photo,
    "any rotation": _turned,
    "tilted further": _tilted,
    "cards 80 px long": _repainted(_shrunk),
    # A quarter of the pixel values: two stops with no tone curve, and more with one.
    "two stops darker": _relit(0.25, 0.25, 0.25),
    "warm light": _relit(0.65, 0.88, 1.05),
    "cold light": _relit(1.08, 0.92, 0.72),
    "blurred": _repainted(_blurred),
    "noise": _repainted(_noisy),
    "JPEG quality 25": _saved(25),
    "soft shadow": _repainted(_shadowed),
    "cut by the frame": _cut_by_the_frame,
    "over-exposed": _relit(1.3, 1.3, 1.3),
    "80 px, far away": _far_away,
}
BRIGHTNESSES = {f"{gain:.0%} as bright": _saved(90, gain) for gain in (0.04, 0.08, 1.3, 1.6)}
"""These destroy some of the evidence, so doubt is a right answer."""
