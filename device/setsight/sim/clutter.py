"""Things on a table that are not cards."""

import string

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.sim.noise import random_blob, random_color, smooth_noise


def draw_clutter(picture: Pixels, rng: np.random.Generator, count: int) -> None:
    height, width = picture.shape[:2]
    kinds = (_pen, _pebble, _keyboard, _note, _leaflet, _cable, _coaster, _egg)
    for _ in range(count):
        centre = rng.random(2) * (width, height)
        kinds[rng.integers(len(kinds))](picture, rng, centre, max(width, height) * rng.uniform(0.04, 0.16))


def draw_reflection(picture: Pixels, rng: np.random.Generator) -> None:
    """A lamp or a window in a glossy table: a pale patch, from soft to sharp, that is no card."""
    size = picture.shape[1::-1]
    x, y = np.meshgrid(*(np.linspace(0, side / max(size), 64) - rng.random() * side / max(size) for side in size))
    turned = (x + 1j * y) * np.exp(7j * rng.random()) / rng.uniform(0.04, 0.25)
    spot = np.exp(-(np.hypot(turned.real, turned.imag * rng.uniform(1, 2.5)) ** rng.uniform(1.5, 5)))
    veil = cv2.resize((spot * rng.uniform(0.3, 1.3)).astype(np.float32), size)
    veil = (veil * (1 + 0.2 * rng.random() * smooth_noise(rng, size, 200))).clip(0, 1)
    lamp = np.full_like(picture, 255 * np.sort(rng.uniform(0.75, 1, 3)))
    picture[:] = cv2.blendLinear(lamp, picture, veil, 1 - veil)


def _box(centre: Array, length: float, width: float, angle: float) -> Array:
    return cv2.boxPoints((tuple(centre), (length, width), angle)).astype(np.int32)


def _pen(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    angle, thickness = rng.uniform(0, 180), size * rng.uniform(0.05, 0.3)
    cv2.fillPoly(picture, [_box(centre, 2.5 * size, thickness, angle)], random_color(rng), cv2.LINE_AA)
    cv2.fillPoly(picture, [_box(centre, size / 2, thickness, angle)], random_color(rng), cv2.LINE_AA)


def _pebble(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    for shrink in (0.8, 0.3):
        cv2.fillPoly(picture, [random_blob(rng, centre, size * shrink)], random_color(rng), cv2.LINE_AA)


def _keyboard(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    angle, key, color = rng.uniform(0, np.pi), size * np.array([0.3, rng.uniform(0.2, 0.6)]), random_color(rng, 0.2)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    board = _box(centre, 9.4 * key[0], 3.4 * key[1], np.degrees(angle))
    cv2.fillPoly(picture, [board], random_color(rng, 0.1), cv2.LINE_AA)
    for column, row in np.ndindex(9, 3):
        place = centre + (key * (column - 4, row - 1)) @ turn
        cv2.fillPoly(picture, [_box(place, 0.8 * key[0], 0.8 * key[1], np.degrees(angle))], color, cv2.LINE_AA)


def _note(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    """Print on paper: the nearest thing to a card that is none."""
    paper = [rng.uniform(205, 245)] * 3 if rng.random() < 0.7 else random_color(rng)
    cv2.fillPoly(picture, [_box(centre, 1.7 * size, 1.1 * size, rng.normal(0, 8))], paper, cv2.LINE_AA)
    lines, color = int(rng.integers(1, 6)), random_color(rng)
    for line in range(lines):
        text = "".join(rng.choice(list(string.ascii_letters + string.digits), 3 * lines))
        x, y = centre + size * np.array([-0.7, (line + 0.85) / lines * 0.9 - 0.45])
        cv2.putText(picture, text, (int(x), int(y)), 0, size / lines / 42, color, 1 + 3 // lines, cv2.LINE_AA)


def _leaflet(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    """A sheet or a box at any angle: blank, or with words and with rows of slots or buttons."""
    sheet, ink = np.full((200, 300, 3), rng.uniform(200, 245), np.uint8), random_color(rng, 0.4)
    for top in rng.integers(10, 190, rng.integers(0, 4)).tolist():
        if rng.random() < 0.6:
            word = "".join(rng.choice(list(string.ascii_letters + "ooOO00"), 6))
            cv2.putText(sheet, word, (int(rng.integers(90)), top), 0, rng.uniform(0.5, 2.4), ink, 2, cv2.LINE_AA)
        else:
            width, height, thickness = int(rng.integers(4, 16)), int(rng.integers(10, 70)), int(rng.choice([-1, 1]))
            for left in range(20, 280, width + int(rng.integers(6, 24))):
                cv2.rectangle(sheet, (left, top), (left + width, top + height), ink, thickness)
    place = cv2.getRotationMatrix2D((150, 100), rng.uniform(0, 360), size / rng.uniform(80, 160))
    place = place + np.column_stack([np.zeros((2, 2)), centre - (150, 100)])
    cv2.warpAffine(cv2.blur(sheet, (2, 2)), place, picture.shape[1::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)


def _cable(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    heading = rng.uniform(0, 7) + np.cumsum(np.cumsum(rng.normal(0, 0.05, 50)))
    path = centre + np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), axis=0) * size / 9
    cv2.polylines(picture, [path.astype(np.int32)], False, random_color(rng, 0.4), 1 + int(size / 30), cv2.LINE_AA)


def _coaster(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    for radius in sorted(rng.uniform(0.1, 0.7, 3) * size, reverse=True):
        cv2.circle(picture, (int(centre[0]), int(centre[1])), int(radius), random_color(rng, 0.5), -1, cv2.LINE_AA)


def _egg(picture: Pixels, rng: np.random.Generator, centre: Array, size: float) -> None:
    """A rounded thing, shaded from one side: an egg, a mouse, a fingertip."""
    color, angle, aspect = np.array(random_color(rng, 0.3)), rng.uniform(0, 180), rng.uniform(0.45, 0.85)
    towards_light = rng.normal(0, 0.15 * size, 2)
    for step in np.linspace(0, 0.9, 8):
        outline = (tuple(centre + towards_light * step), (size * (1 - step), size * aspect * (1 - step)), angle)
        cv2.ellipse(picture, outline, (color * (0.6 + 0.7 * step)).tolist(), -1, cv2.LINE_AA)
