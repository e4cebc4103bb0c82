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
_OPPONENT = np.array([[0.4, 1.0, 0.6], [0, -4, 4], [4, -2, -2]], np.float32)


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
    """The colour of each card's paper (count x 3): its lighter pixels, but not the very lightest, which may be glare."""
    height, width = crops.shape[1:3]
    inner = crops[:, height // 10 : height - height // 10 : height // 14, width // 12 : -width // 12 : width // 19]
    samples = inner.reshape(len(crops), inner.shape[1] * inner.shape[2], 3).astype(np.float32)
    ranked = np.argsort(samples @ np.ones(3, np.float32), axis=1)
    lighter = ranked[:, round(0.62 * ranked.shape[1]) : round(0.9 * ranked.shape[1])]
    return np.maximum(np.take_along_axis(samples, lighter[..., None], axis=1).mean(axis=1), 8)


def normalise(crops: Pixels) -> Array:
    """The network's input (count x 3 x height x width, float32). Paper is zero, whatever the light."""
    result = np.empty(crops.shape, np.float32)
    for crop, white, target in zip(crops, paper_white(crops), result, strict=True):
        # Capped, or a lamp beside a dark object would give values that training never saw.
        capped = cv2.min(crop, (*(1.5 * white).tolist(), 0))
        matrix = np.column_stack([_OPPONENT / white, -_OPPONENT.sum(axis=1)])
        cv2.transform(capped.astype(np.float32), matrix, target)
    return result.transpose(0, 3, 1, 2)
