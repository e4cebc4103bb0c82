"""Cutting a card out and normalising it. Reading and training both use these, and nothing else."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.vision.geometry import SQUARE, area
from setsight.vision.pyramid import Pyramid, halved, scale_down

CROP_WIDTH, CROP_HEIGHT = 96, 64
_OUTSIDE_FRAME = (0, 0, 0)
# Brightness, then red-green and blue-yellow. Colour is amplified, since thin lines keep little of it.
_OPPONENT = np.array([[0.4, 1.0, 0.6], [0, -4, 4], [4, -2, -2]], np.float32)
_PAPER_BRIGHTNESS = _OPPONENT[0].sum()
# Enlarging fourfold as two matrix products, which serve all three channels at once.
_ENLARGE_ROWS = cv2.resize(np.eye(CROP_HEIGHT // 4, dtype=np.float32), (CROP_HEIGHT // 4, CROP_HEIGHT))
_ENLARGE_COLUMNS = cv2.resize(np.eye(CROP_WIDTH // 4, dtype=np.float32), (CROP_WIDTH, CROP_WIDTH // 4))
_WIDER_THAN_A_SYMBOL = np.ones((7, 7), np.uint8)


def crop_cards(pyramid: Pyramid, quads: Array, size: tuple[int, int] = (CROP_WIDTH, CROP_HEIGHT)) -> Pixels:
    """One landscape crop for each quad: count x height x width x 3."""
    crops = np.empty((len(quads), size[1], size[0], 3), np.uint8)
    corners = ((SQUARE + 1) / 2 * size - 0.5).astype(np.float32)
    shrinks = np.sqrt(area(quads) / math.prod(size)).tolist()
    levels = [pyramid.level_for(shrink) for shrink in shrinks]
    places = scale_down(quads, np.reshape([factor for _, factor in levels], (-1, 1, 1))).astype(np.float32, "C")
    for crop, (level, _), place in zip(crops, levels, places, strict=True):
        warp = cv2.getPerspectiveTransform(corners, place)
        cv2.warpPerspective(
            level, warp, size, crop, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=_OUTSIDE_FRAME
        )
    return crops


def crop_card(pyramid: Pyramid, quad: Quad, size: tuple[int, int]) -> Pixels:
    return crop_cards(pyramid, quad[None], size)[0]


def whole_picture(picture: Pixels) -> Quad:
    """The corners of a picture that shows one card and nothing else, either way up."""
    height, width = picture.shape[:2]
    corners = ((SQUARE + 1) / 2 * (width - 1, height - 1)).astype(np.float32)
    return corners if width >= height else np.roll(corners, -1, axis=0)


def paper_white(crops: Pixels) -> Array:
    """Each card's paper colour (count x 3): its lighter pixels, but not the lightest, which may be glare."""
    height, width = crops.shape[1:3]
    inner = crops[:, height // 10 : height - height // 10 : height // 14, width // 12 : -width // 12 : width // 19]
    each = inner.shape[1] * inner.shape[2]
    samples = inner.astype(np.float32).reshape(-1, 3)
    ranked = np.argsort((samples @ np.ones(3, np.float32)).reshape(len(crops), each), axis=1)
    lighter = ranked[:, round(0.62 * each) : round(0.9 * each)] + each * np.arange(len(crops))[:, None]
    return np.maximum(np.ones(lighter.shape[1], np.float32) @ samples.take(lighter, axis=0) / lighter.shape[1], 8)


def normalise(crops: Pixels, on_white: bool = False, papers: Array | None = None) -> Array:
    """The network's input (count x 3 x height x width, float32). Paper is zero, whatever the light.

    Crops that are `on_white` already, as those of a screen are, need no light taken out. `papers` is their
    `paper_white`, from a caller that has it already.
    """
    if not len(crops):
        return np.zeros((0, 3, CROP_HEIGHT, CROP_WIDTH), np.float32)
    gains = None if on_white else 1 / _illumination(crops, paper_white(crops) if papers is None else papers)
    opponent = np.empty((len(crops), 3, CROP_HEIGHT * CROP_WIDTH), np.float32)
    channels = np.empty((3, CROP_HEIGHT, CROP_WIDTH), np.uint8)
    # One at a time, so that every step finds the last one's result in the processor's cache.
    for at, crop in enumerate(crops):
        cv2.split(crop, tuple(channels))
        if gains is None:
            levels = channels / np.float32(255)
        else:
            levels = _ENLARGE_ROWS @ (gains[at] @ _ENLARGE_COLUMNS)
            levels *= channels
            # Capped, or a lamp beside a dark object would give values that training never saw.
            cv2.threshold(levels, 1.5, 0, cv2.THRESH_TRUNC, levels)
        np.matmul(_OPPONENT, levels.reshape(3, -1), opponent[at])
        opponent[at, 0] -= _PAPER_BRIGHTNESS
    return opponent.reshape(-1, *channels.shape)


def planes(pictures: Pixels) -> Array:
    """Count x 3 x height x width, in float32. numpy is slow where the last axis is as short as three."""
    count, height, width = pictures.shape[:3]
    channels = np.empty((count, 3, height, width), np.float32)
    for channel, plane in enumerate(cv2.split(pictures.reshape(-1, width, 3))):
        channels[:, channel] = plane.reshape(count, height, width)
    return channels


def _illumination(crops: Pixels, papers: Array) -> Array:
    """The paper's white across each crop, as planes of quarter size.

    Shade has a colour of its own, which can turn purple red. Its colour is taken out, and its darkness left in,
    since that also tells where the card ends. Evenly lit paper is left alone: cameras smear pale ink's colour over it.
    """
    white = papers[..., None, None]
    quarters = halved(halved(crops.reshape(-1, CROP_WIDTH, 3)))
    smalls = quarters.reshape(len(crops), -1, *quarters.shape[1:])
    paper = planes(np.array([cv2.morphologyEx(small, cv2.MORPH_CLOSE, _WIDER_THAN_A_SYMBOL) for small in smalls]))
    relative = (paper + 4) / (white + 4)
    brightness = relative.sum(axis=1, keepdims=True) / 3
    shaded = np.clip((np.abs(brightness - 1) - 0.06) / 0.12, 0, 1)
    return white * (1 + shaded * np.clip(relative / brightness - 1, -0.2, 0.25))
