"""Finds a profile's buttons on the screen, by a picture of the label or by the colour of the plate."""

import base64
import math
from functools import lru_cache

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.errors import PhoneError
from setsight.phone.link import Point
from setsight.phone.profile import AppButton, decode_label

# For finding a plate, in pixels.
_WORKING_WIDTH = 360
# As shares of the screen. Phones differ little in width, and much in height and in their system bars.
_SIDEWAYS, _UP_OR_DOWN = 0.06, 0.25
# Out of 255.
_SAME_COLOR, _LABEL_CONTRAST, _FAINTEST_LABEL = 20, 60, 12
# The correlation that the same words reach, on a plate of any colour. "Draw 1" and "Draw 3" come close to it.
_SAME_LABEL, _AS_GOOD = 0.88, 0.01
# In pixels. A label is stored no taller than this.
_LABEL_HEIGHT = 24
# As shares of the screen's shorter side: the space between words, and how far from its label a tap may land.
_WORD_GAP, _REACH = 0.016, 0.08
# As a share of the letters' height.
_SPACE = 0.7


def find_button(screen: Pixels, button: AppButton) -> Point | None:
    """The middle of the button, if it shows."""
    return _find_label(screen, button, button.label) if button.label else _find_plate(screen, button)


def button_at(screen: Pixels, point: Point) -> AppButton:
    """Describes the button that someone has pointed at, by the words or the icon nearest to the point."""
    grey = cv2.cvtColor(screen, cv2.COLOR_BGR2GRAY)
    height, width = grey.shape
    side, x, y = min(height, width), point[0] * (width - 1), point[1] * (height - 1)
    marks = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _FAINTEST_LABEL).astype(np.uint8)
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(marks)
    # A plate's outline is far longer than a word, and mostly hollow.
    outlines = (sizes[:, 4] < 0.4 * sizes[:, 2] * sizes[:, 3]) & (sizes[:, 2:4].max(axis=1) > 3 * _WORD_GAP * side)
    letters = (marks & ~outlines[parts]).astype(np.uint8)
    # The space between words grows with their height, which the first pass finds.
    high = _words_nearest(letters, x, y, _WORD_GAP * side)[3]
    left, top, wide, high = _words_nearest(letters, x, y, max(_WORD_GAP * side, _SPACE * high))
    scale = min(1.0, _LABEL_HEIGHT / high)
    reduced = cv2.resize(grey, (round(width * scale), round(height * scale)), interpolation=cv2.INTER_AREA)
    left, top, right, bottom = (round(edge * scale) for edge in (left, top, left + wide, top + high))
    box = np.divide((left, top, right, bottom), reduced.shape[::-1] * 2).round(5).tolist()
    label = base64.b64encode(cv2.imencode(".png", reduced[top:bottom, left:right])[1].tobytes()).decode()
    return AppButton(box=box, label=label)


def _words_nearest(letters: Pixels, x: float, y: float, gap: float) -> list[int]:
    """The left, top, width and height of a run of letters that lie no further apart than `gap`."""
    side = min(letters.shape)
    words = cv2.morphologyEx(letters, cv2.MORPH_CLOSE, np.ones((1, round(gap) | 1), np.uint8))
    boxes = [box[:4] for box in cv2.connectedComponentsWithStats(words)[2][1:].tolist() if min(box[2:4]) > side / 120]

    def distance(box: list[int]) -> float:
        return math.hypot(max(box[0] - x, 0, x - box[0] - box[2]), max(box[1] - y, 0, y - box[1] - box[3]))

    if not boxes or distance(nearest := min(boxes, key=distance)) > _REACH * side:
        raise PhoneError("there is no button there: point at its words or its icon")
    return list(nearest)


_decoded = lru_cache(maxsize=8)(decode_label)


def _find_label(screen: Pixels, button: AppButton, label: str) -> Point | None:
    """Anywhere above or below its box, since boards grow and scroll. A button that is lit or greyed still matches."""
    wanted, (left, top, right, bottom) = _decoded(label), button.box
    width = round(wanted.shape[1] / (right - left))
    height = round(screen.shape[0] * width / screen.shape[1])
    if wanted.shape[0] > height or width > 4 * screen.shape[1]:
        return None
    grey = cv2.resize(cv2.cvtColor(screen, cv2.COLOR_BGR2GRAY), (width, height), interpolation=cv2.INTER_AREA)
    scores = np.abs(cv2.matchTemplate(_softened(grey), _softened(wanted), cv2.TM_CCOEFF_NORMED))
    if scores.max() < _SAME_LABEL:
        return None
    rows, columns = np.nonzero(scores > scores.max() - _AS_GOOD)
    places = zip((columns + wanted.shape[1] / 2) / width, (rows + wanted.shape[0] / 2) / height, strict=True)
    x, y = min(places, key=lambda place: math.dist(place, ((left + right) / 2, (top + bottom) / 2)))
    return float(x), float(y)


def _softened(grey: Array) -> Array:
    """This forgives a label that lies half a pixel from where it did."""
    return cv2.GaussianBlur(grey, (0, 0), 0.9, borderType=cv2.BORDER_REPLICATE)


def _find_plate(screen: Pixels, button: AppButton) -> Point | None:
    """A labelled plate of the button's colour and width, near its box."""
    height = max(1, round(screen.shape[0] * _WORKING_WIDTH / screen.shape[1]))
    picture = cv2.GaussianBlur(cv2.resize(screen, (_WORKING_WIDTH, height)), (3, 3), 0).astype(np.int16)
    from_plate = np.abs(picture - tuple(bytes.fromhex(button.color[1:])[::-1])) @ np.full(3, 1 / 3, np.float32)
    from_background = np.abs(picture - np.median(picture[::8, ::8], axis=(0, 1))) @ np.full(3, 1 / 3, np.float32)
    plates = ((from_plate < _SAME_COLOR) & (from_plate < from_background)).astype(np.uint8)
    opened = cv2.morphologyEx(plates, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    left, top, right, bottom = button.box
    found = []
    for contour in cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, high = cv2.boundingRect(contour)
        in_line = max(abs(x / _WORKING_WIDTH - left), abs((x + wide) / _WORKING_WIDTH - right)) < _SIDEWAYS
        shaped = 0.5 < high / height / (bottom - top) < 1.6 and cv2.contourArea(contour) > 0.8 * wide * high
        if in_line and shaped and 0.01 < np.mean(from_plate[y : y + high, x : x + wide] > _LABEL_CONTRAST) < 0.45:
            found.append(((y + high / 2) / height, (x + wide / 2) / _WORKING_WIDTH))
    if len(found) != button.first_of or abs(min(found)[0] - (top + bottom) / 2) > _UP_OR_DOWN:
        return None
    return min(found)[::-1]
