"""Looks for a profile's button on the screen."""

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.phone.profile import AppButton

Point = tuple[float, float]
"""Shares of the screen's width and height."""

_WORKING_WIDTH = 360
# As shares of the screen. Phones differ little in width, and much in height and in their system bars.
_SIDEWAYS, _UP_OR_DOWN = 0.06, 0.25
# Out of 255.
_SAME_COLOR, _LABEL_CONTRAST = 20, 60


def find_button(screen: Pixels, button: AppButton) -> Point | None:
    """The middle of the button, if a labelled plate of its colour and width is near its box."""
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
