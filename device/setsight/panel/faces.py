"""Small pictures of cards, in RGB. The symbols are larger and bolder than a real card's, to be read at a few pixels."""

from functools import lru_cache

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import Card
from setsight.game.words import Label
from setsight.panel.canvas import FINE, Box, shortened, write
from setsight.table.card_names import own_words, standard_look
from setsight.vision.reading import SeenCard
from setsight.vision.symbol_pictures import SYMBOL_SIZE, SymbolPicture, Symbols

INKS = {"red": (226, 28, 36), "green": (0, 148, 62), "purple": (104, 40, 178)}
_PAPER, _TEXT = (255, 255, 255), (20, 20, 24)
_STRIPE_PERIOD = 3
_LETTER_MARGIN = 7
_LEAST_LETTERED = 36
"""The width, in pixels, from which a card has room for its colour's initial."""


def seen_face(seen: SeenCard, width: int, height: int, symbols: Symbols = ()) -> Pixels:
    """Its symbols, or its words where the deck has its own and the model has no picture."""
    label, card = own_words(seen), standard_look(seen)
    if symbol := next((symbol for symbol in symbols if symbol.is_on(label)), None):
        return _pictured_face(symbol, seen.number, width, height)
    return face(card, width, height) if card else _worded_face(label, width, height)


@lru_cache(maxsize=128)
def _pictured_face(symbol: SymbolPicture, number: int, width: int, height: int) -> Pixels:
    length, breadth = max(width, height), min(width, height)
    scale = min(0.31 * length / SYMBOL_SIZE[0], 0.92 * breadth / SYMBOL_SIZE[1])
    row = np.tile(symbol.rgb(), (1, number, 1))
    size = np.maximum(1, np.round(scale * np.array(row.shape[1::-1]))).astype(int).tolist()
    picture = np.full((breadth, length, 3), _PAPER, np.uint8)
    left, top = (length - size[0]) // 2, (breadth - size[1]) // 2
    picture[top : top + size[1], left : left + size[0]] = cv2.resize(row, size, interpolation=cv2.INTER_AREA)
    return np.rot90(picture) if height > width else picture


@lru_cache(maxsize=128)
def _worded_face(label: Label, width: int, height: int) -> Pixels:
    picture = np.full((height, width, 3), _PAPER, np.uint8)
    words = [str(word) for word in label if word]
    lines = words if height > width else [" ".join(words[:2]), *words[2:]]
    pitch = max(1, (height - 4) // len(lines))
    size, room = max(4, min(pitch - 1, round(0.28 * width))), max(1, width - 4)
    for number, line in enumerate(lines):
        write(picture, Box(2, 1 + number * pitch, room, pitch), shortened(line, room, size), _TEXT, size)
    return picture


@lru_cache(maxsize=128)
def face(card: Card, width: int, height: int) -> Pixels:
    """The symbols follow the longer side. The result is shared, so do not change it."""
    margin = max(_LETTER_MARGIN, min(width, height) // 6) if width >= _LEAST_LETTERED else 0
    cover = _symbols(card, height, width - margin).T if height > width else _symbols(card, width - margin, height)
    cover = np.pad(cover, ((0, 0), (margin, 0)))
    alpha = cover[..., None] / 255
    picture = (alpha * INKS[card.color] + (1 - alpha) * _PAPER).astype(np.uint8)
    if margin:
        size = round(1.6 * margin)
        write(picture, Box(margin // 3, margin // 3, margin + 1, size), card.color[0].upper(), _TEXT, size)
    return picture


def _symbols(card: Card, length: int, breadth: int) -> Pixels:
    """How much ink covers each pixel of a card that lies on its long side."""
    pitch = min(0.29 * length, 0.5 * breadth)
    half_size = np.array([0.39 * pitch, min(0.37 * breadth, 0.95 * pitch)])
    centres = [(length / 2 + (place - (card.number - 1) / 2) * pitch, breadth / 2) for place in range(card.number)]
    outlines = [np.round(FINE * (_outline(card.shape) * half_size + centre)).astype(np.int32) for centre in centres]
    cover = np.zeros((FINE * breadth, FINE * length), np.uint8)
    if card.fill != "open":
        cv2.fillPoly(cover, outlines, (255,))
    if card.fill == "striped":
        cover[np.arange(len(cover)) // FINE % _STRIPE_PERIOD != 0] = 0
    cv2.polylines(cover, outlines, True, (255,), max(3, round(0.09 * FINE * pitch)))
    return cv2.resize(cover, (length, breadth), interpolation=cv2.INTER_AREA)


def _outline(shape: str) -> Array:
    """An upright symbol, from -1 to 1 both ways."""
    if shape == "diamond":
        return np.array([(0, -1.06), (1.06, 0), (0, 1.06), (-1.06, 0)])
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False) + np.pi / 64
    across, along = np.cos(turn), np.sin(turn)
    if shape == "oval":
        return np.column_stack([0.95 * across, 0.42 * along + 0.58 * np.sign(along)])
    fuller = np.sign(across) * np.abs(across) ** 0.6
    return np.column_stack([0.64 * fuller - 0.42 * np.sin(1.15 * np.pi * along), along])
