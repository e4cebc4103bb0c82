"""Closed shapes in a picture: the raw material of both the outline cue and the ink cue."""

from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.photo.thresholds import Contours


@dataclass(frozen=True)
class Scale:
    """How closely a picture is searched."""

    area: int
    neighbourhood: int
    contrasts: tuple[int, ...]
    broad_shrink: int
    """How much smaller again the copy is in which broad shapes are sought."""
    seeks_blurred_symbols: bool
    name: str = "other"


_FINE_CONTRASTS = (Contours.FAINT, Contours.PLAIN, Contours.CROSSED_BY_SHADOW)
FINE = Scale(Contours.WORKING_AREA, 21, _FINE_CONTRASTS, 3, seeks_blurred_symbols=True, name="fine")
# So small a copy has blurred its symbols already.
COARSE = Scale(Contours.WORKING_AREA // 4, 11, (Contours.FAINTEST_INK,), 2, seeks_blurred_symbols=False, name="coarse")


@dataclass(frozen=True, slots=True)
class Blob:
    contour: Array
    area: float
    light: bool
    """A light region enclosed by dark, such as a card; otherwise a dark one, such as a symbol."""


def local_contrast(picture: Pixels, scale: Scale = FINE) -> Pixels:
    """How much darker each pixel is than its neighbourhood, in whichever channel shows it most.

    Being a ratio, it does not change with the light. A wide dark area shows only as a band along its edge, which
    traces the same contour, so one neighbourhood serves symbols and cards of every size.
    """
    around = cv2.blur(picture, (scale.neighbourhood, scale.neighbourhood))
    # Near black, a ratio is all noise.
    floor = 2 + 0.12 * float(around[::16, ::16].max())
    blue, green, red = cv2.split(cv2.subtract(around, picture))
    level = cv2.convertScaleAbs(cv2.extractChannel(around, 1), alpha=0.88, beta=floor)
    return cv2.divide(cv2.max(cv2.max(green, red), blue), level, scale=255)


def find_blobs(contrast: Pixels, odd_shapes: bool = False, scale: Scale = FINE) -> list[Blob]:
    smooth = _without_texture(cv2.GaussianBlur(contrast, (3, 3), 0))
    masks = (cv2.threshold(smooth, level, 255, cv2.THRESH_BINARY)[1] for level in scale.contrasts)
    roughest = Contours.ROUGHEST_IF_ODD if odd_shapes else Contours.ROUGHEST
    return [blob for mask in masks for blob in _trace(mask, roughest)]


def find_broad_blobs(picture: Pixels, scale: Scale = FINE) -> list[Blob]:
    """What only shows from further away: blurred symbols, and cards that a shadow's edge or a pattern breaks up."""
    shrink = scale.broad_shrink
    size = (max(1, picture.shape[1] // shrink), max(1, picture.shape[0] // shrink))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST_EXACT)
    blue, green, red = cv2.split(small)
    darkest = cv2.min(cv2.min(blue, green), red)
    middle = cv2.threshold(darkest, 0, 255, cv2.THRESH_OTSU)[0]
    regions = _trace(cv2.threshold(darkest, middle, 255, cv2.THRESH_BINARY_INV)[1])
    blobs = [blob for blob in regions if blob.light]
    if scale.seeks_blurred_symbols:
        blurred = _trace(cv2.threshold(local_contrast(small), Contours.BLURRED_CONTRAST, 255, cv2.THRESH_BINARY)[1])
        blobs += [blob for blob in blurred if not blob.light]
    return [Blob(blob.contour * shrink + shrink // 2, blob.area * shrink**2, blob.light) for blob in blobs]


def _without_texture(contrast: Pixels) -> Pixels:
    """Fade the contrast where nothing nearby is smooth. Paper always is, and tracing a carpet's pile is slow."""
    height, width = contrast.shape
    cells = cv2.resize(cv2.blur(contrast, (8, 8)), (width // 8 + 1, height // 8 + 1), interpolation=cv2.INTER_NEAREST)
    calmest = cv2.erode(cv2.blur(cells, (2, 2)), np.ones((5, 5), np.uint8))
    excess = cv2.addWeighted(calmest, Contours.TEXTURE_PEAKS, calmest, 0, -Contours.FAINT)
    return cv2.subtract(contrast, cv2.resize(excess, (width, height)))


def _trace(dark: Pixels, roughest: float = Contours.ROUGHEST) -> list[Blob]:
    blobs = []
    for contour in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < Contours.FEWEST_POINTS:
            continue
        # OpenCV winds holes the other way, so the sign tells light from dark.
        signed_area = cv2.contourArea(contour, oriented=True)
        size = abs(signed_area)
        if size >= Contours.SMALLEST_AREA and len(contour) ** 2 < roughest * size:
            blobs.append(Blob(contour, size, light=signed_area > 0))
    return blobs


def rim_points(contours: list[Array]) -> Array:
    """The same number of evenly spaced points from each contour: count x points x 2."""
    steps = np.arange(Contours.RIM_POINTS)
    rims = [contour[steps * len(contour) // Contours.RIM_POINTS, 0] for contour in contours]
    return np.array(rims).reshape(-1, Contours.RIM_POINTS, 2)
