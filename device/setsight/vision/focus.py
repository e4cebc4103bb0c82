"""How sharp a picture is."""

import cv2
import numpy as np

from setsight.arrays import Pixels

LEAST_SHARPNESS = 0.4


def edge_heights(picture: Pixels) -> tuple[float, float]:
    """How far the strongest edges rise within 3 pixels, and within 15."""
    gradients = (cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (3, 15))
    steep, whole = (float(np.percentile(gradient, 99)) for gradient in gradients)
    return steep, whole


def sharpness(picture: Pixels) -> float:
    """From 0 to 1. A sharp edge makes most of its rise within three pixels."""
    steep, whole = edge_heights(picture)
    return steep / max(whole, 1)


def is_blurred(card: Pixels) -> bool:
    """For a crop of one card, about 100 pixels long."""
    return sharpness(cv2.cvtColor(card, cv2.COLOR_BGR2GRAY)) < LEAST_SHARPNESS
