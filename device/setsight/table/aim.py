"""What is wrong with the camera's view of the cards, and what to do about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Corners, Pixels
from setsight.vision.focus import LEAST_SHARPNESS, edge_heights
from setsight.vision.geometry import SQUARE, axes, from_card, stack
from setsight.vision.load import Picture
from setsight.vision.wording import counted

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the camera's picture."""
WHOLE_PICTURE: Area = (0, 0, 1, 1)

SHORTEST_CARD = 110
"""In pixels. On a shorter card, stripes are lost."""
_DARKEST_PAPER = 80
_BURNT_OUT, _MOST_BURNT = 252, 0.2
_FAINTEST_EDGE = 40
# In pixels: a card's length, and the picture's where no card is known, when they are measured.
_CARD_SAMPLE, _PICTURE_SAMPLE = 128, 640
_MOST_CARDS_SAMPLED = 21
_OVERHANG = 0.03
"""How far a corner may lie beyond an edge, in card lengths."""


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None
    """None when there is nothing to judge it by."""
    advice: str = ""


def check_aim(
    picture: Picture, cards: Sequence[Corners], area: Area = WHOLE_PICTURE, in_view: Sequence[Corners] = ()
) -> list[Check]:
    """Light and focus are judged on the cards, and on the whole play area where none is known.

    `in_view` has the cards that are not in play too, since the area's edge may be what has dropped them.
    """
    quads, size = stack(cards), np.array([picture.width, picture.height])
    length = float(np.median(np.linalg.norm(axes(quads)[0], axis=1))) if cards else 0
    samples = _card_samples(picture, quads, length) if cards else [_area_sample(picture.pixels, area)]
    checks = [_light(samples), _glare(samples, bool(cards)), _focus(samples), _size(length)]

    def edge(name: str, bounds: Area, others: Sequence[Corners], advice: str) -> Check:
        box = np.reshape(bounds, (2, 2)) * size
        (outside, _), (partly_outside, partly_inside) = _against(quads, box), _against(stack(others), box)
        count = int(max(outside.sum(), (partly_outside & partly_inside).sum()))
        return _judged(name, not count if cards or count else None, advice.format(counted(count, "card")))

    checks.append(
        edge("Whole cards", WHOLE_PICTURE, (), "The picture cuts off {}: move the camera back, or the cards in.")
    )
    if area != WHOLE_PICTURE:
        checks.append(
            edge("Play area", area, in_view, "The play area's edge crosses {}: keep the cards inside the blue frame.")
        )
    return checks


def _against(quads: Array, box: Array) -> tuple[Array, Array]:
    """Which have a corner outside a box, and which one inside. The box is its least and greatest corners."""
    (low, high), slack = box, _OVERHANG * np.linalg.norm(axes(quads)[0], axis=1)[:, None, None]
    outside = ((quads < low - slack) | (quads > high + slack)).any(axis=(1, 2))
    return outside, ((quads > low + slack) & (quads < high - slack)).all(axis=2).any(axis=1)


def _judged(name: str, passed: bool | None, advice: str) -> Check:
    return Check(name, passed, advice if passed is False else "")


def _light(samples: list[Pixels]) -> Check:
    paper = np.median([np.percentile(sample, 98) for sample in samples])
    return _judged("Light", bool(paper >= _DARKEST_PAPER), "Too dark: turn on a lamp.")


def _glare(samples: list[Pixels], of_cards: bool) -> Check:
    burnt = sum(bool((sample >= _BURNT_OUT).mean() > _MOST_BURNT) for sample in samples)
    where = counted(burnt, "card") if of_cards else "the table"
    return _judged("Glare", not burnt, f"Glare on {where}: move the lamp aside, or lower the exposure.")


def _focus(samples: list[Pixels]) -> Check:
    ratios = [steep / whole for steep, whole in map(edge_heights, samples) if whole >= _FAINTEST_EDGE]
    sharp = bool(np.median(ratios) >= LEAST_SHARPNESS) if ratios else None
    return _judged("Focus", sharp, "Blurred: focus the camera, wipe its lens and keep it still.")


def _size(length: float) -> Check:
    advice = f"The cards are too small ({length:.0f} pixels, and stripes need {SHORTEST_CARD}): move the camera closer."
    return _judged("Card size", length >= SHORTEST_CARD if length else None, advice)


def _card_samples(picture: Picture, quads: Array, length: float) -> list[Pixels]:
    """The upright box around each card's middle, in grey. It is never enlarged, which would pass for blur."""
    scale = picture.pixels.shape[1] / picture.width
    shrink = min(1, _CARD_SAMPLE / (length * scale))
    samples = []
    for quad in quads[:: 1 + len(quads) // (_MOST_CARDS_SAMPLED + 1)]:
        middle = from_card(SQUARE * 0.85, quad) * scale
        samples.append(_grey_box(picture.pixels, middle.min(axis=0), middle.max(axis=0), shrink))
    return samples


def _area_sample(pixels: Pixels, area: Area) -> Pixels:
    low, high = np.reshape(area, (2, 2)) * pixels.shape[1::-1]
    return _grey_box(pixels, low, high, min(1, _PICTURE_SAMPLE / max(pixels.shape)))


def _grey_box(pixels: Pixels, low: Array, high: Array, shrink: float) -> Pixels:
    low = np.clip(low.astype(int), 0, np.array(pixels.shape[1::-1]) - 1)
    (left, top), (right, bottom) = low, np.maximum(high.astype(int), low + 1)
    grey = cv2.cvtColor(pixels[top:bottom, left:right], cv2.COLOR_BGR2GRAY)
    size = [max(1, round(side * shrink)) for side in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
