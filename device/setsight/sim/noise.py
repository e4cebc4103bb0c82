"""Random fields and colours, which surfaces, clutter and light are made of."""

import cv2
import numpy as np

from setsight.arrays import Array

Size = tuple[int, int]
"""Width and height in pixels."""


def smooth_noise(rng: np.random.Generator, size: Size, across: float, down: float | None = None) -> Array:
    """A float32 field of about unit variance, with so many bumps across and down."""
    down = across * size[1] / size[0] if down is None else down
    coarse = rng.standard_normal((max(2, round(down)), max(2, round(across))), np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def random_color(rng: np.random.Generator, vividness: float = 1.0) -> list[float]:
    grey = rng.uniform(15, 240)
    return (grey + vividness * (rng.uniform(0, 255, 3) - grey)).tolist()


def random_blob(rng: np.random.Generator, centre: Array, radius: float, roughness: float = 0.3) -> Array:
    """The corners of a pebble or a petal, ready for OpenCV to draw."""
    angles = np.linspace(0, 2 * np.pi, int(rng.integers(5, 20)), endpoint=False)
    radii = radius * (1 + roughness * rng.uniform(-1, 1, len(angles)))
    points = (radii * np.cos(angles) + 1j * radii * np.sin(angles) * rng.uniform(0.35, 1)) * np.exp(7j * rng.random())
    return (np.column_stack([points.real, points.imag]) + centre).astype(np.int32)
