"""Cutting a card out and normalising it. Reading and training both use these, and nothing else."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.vision.geometry import SQUARE, area
from setsight.vision.pyramid import Pyramid

CROP_WIDTH, CROP_HEIGHT = 96, 64
_OUTSIDE_FRAME = (0, 0, 0)
# Brightness, then red-green and blue-yellow. Colour is amplified, since thin lines keep little of it.
_OPPONENT = np.array([[0.4, 1.0, 0.6, -2], [0, -4, 4, 0], [4, -2, -2, 0]], np.float32)
_OPPONENT_OF_BYTES: Array = _OPPONENT / np.array([255, 255, 255, 1], np.float32)
_WIDER_THAN_A_SYMBOL = np.ones((7, 7), np.uint8)


def crop_cards(pyramid: Pyramid, quads: Array) -> Pixels:
    """One landscape crop for each quad: count x CROP_HEIGHT x CROP_WIDTH x 3."""
    crops = np.empty((len(quads), CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
    for crop, quad in zip(crops, quads, strict=True):
        crop[:] = crop_card(pyramid, quad, (CROP_WIDTH, CROP_HEIGHT))
    return crops


def crop_card(pyramid: Pyramid, quad: Quad, size: tuple[int, int]) -> Pixels:
    level, factor = pyramid.level_for(math.sqrt(area(quad) / math.prod(size)))
    corners = ((SQUARE + 1) / 2 * size - 0.5).astype(np.float32)
    warp = cv2.getPerspectiveTransform(corners, ((quad + 0.5) / factor - 0.5).astype(np.float32))
    return cv2.warpPerspective(
        level, warp, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=_OUTSIDE_FRAME
    )


def whole_picture(picture: Pixels) -> Quad:
    """The corners of a picture that shows one card and nothing else, either way up."""
    height, width = picture.shape[:2]
    corners = ((SQUARE + 1) / 2 * (width - 1, height - 1)).astype(np.float32)
    return corners if width >= height else np.roll(corners, -1, axis=0)


def paper_white(crops: Pixels) -> Array:
    """Each card's paper colour (count x 3): its lighter pixels, but not the lightest, which may be glare."""
    height, width = crops.shape[1:3]
    inner = crops[:, height // 10 : height - height // 10 : height // 14, width // 12 : -width // 12 : width // 19]
    samples = inner.reshape(len(crops), inner.shape[1] * inner.shape[2], 3).astype(np.float32)
    ranked = np.argsort(samples @ np.ones(3, np.float32), axis=1)
    lighter = ranked[:, round(0.62 * ranked.shape[1]) : round(0.9 * ranked.shape[1])]
    return np.maximum(np.take_along_axis(samples, lighter[..., None], axis=1).mean(axis=1), 8)


def normalise(crops: Pixels, on_white: bool = False) -> Array:
    """The network's input (count x 3 x height x width, float32). Paper is zero, whatever the light.

    Crops that are `on_white` already, as those of a screen are, need no light taken out.
    """
    result = np.empty(crops.shape, np.float32)
    if on_white:
        for crop, target in zip(crops, result, strict=True):
            cv2.transform(crop.astype(np.float32), _OPPONENT_OF_BYTES, target)
        return result.transpose(0, 3, 1, 2)
    for crop, gains, target in zip(crops, 1 / _illumination(crops), result, strict=True):
        balanced = cv2.multiply(crop.astype(np.float32), cv2.resize(gains, (CROP_WIDTH, CROP_HEIGHT)))
        # Capped, or a lamp beside a dark object would give values that training never saw.
        cv2.transform(np.minimum(balanced, 1.5, out=balanced), _OPPONENT, target)
    return result.transpose(0, 3, 1, 2)


def _illumination(crops: Pixels) -> Array:
    """The paper's white across each crop, at quarter size.

    Shade has a colour of its own, which can turn purple red. Its colour is taken out, and its darkness left in,
    since that also tells where the card ends. Evenly lit paper is left alone: cameras smear pale ink's colour over it.
    """
    white = paper_white(crops)[:, None, None]
    paper = np.empty((len(crops), CROP_HEIGHT // 4, CROP_WIDTH // 4, 3), np.float32)
    for crop, target in zip(crops, paper, strict=True):
        small = cv2.resize(crop, target.shape[1::-1], interpolation=cv2.INTER_AREA)
        target[:] = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _WIDER_THAN_A_SYMBOL)
    relative = (paper + 4) / (white + 4)
    brightness = relative @ np.full((3, 1), 1 / 3, np.float32)
    shaded = np.clip((np.abs(brightness - 1) - 0.06) / 0.12, 0, 1)
    return white * (1 + shaded * np.clip(relative / brightness - 1, -0.2, 0.25))
