"""Draws a reading over its picture. A set has a letter as well as a colour, and doubt has a dashed line."""

import math

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.vision import draw
from setsight.vision.crop import crop_card
from setsight.vision.geometry import SQUARE, area, from_card
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import Reading
from setsight.vision.wording import doubts, headline, set_name

# In BGR, after Okabe and Ito's palette for colour-blind readers.
_SET_COLORS = ((233, 180, 86), (66, 228, 240), (190, 140, 230), (140, 200, 40), (70, 130, 245), (250, 160, 170))
_DOUBT, _PLAIN, _PANEL, _MUTED = (0, 170, 255), (245, 245, 245), (38, 32, 30), (190, 182, 178)
_PHOTO_BOX = (1600, 1400)
_NARROWEST = 900
MOST_SETS_DRAWN = 12
_MARGIN, _THUMBNAIL, _SET_WIDTH, _SET_HEIGHT = 28, (66, 100), 290, 150


def annotate(pixels: Pixels, reading: Reading) -> Pixels:
    """The picture with its cards numbered and its sets marked, above a panel that shows each set's three cards."""
    scale = min(_PHOTO_BOX[0] / reading.width, _PHOTO_BOX[1] / reading.height)
    size = (max(1, round(reading.width * scale)), max(1, round(reading.height * scale)))
    photo = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC)
    photo = _brightened(photo)
    quads = [np.array(seen.corners) * scale for seen in reading.cards]
    unread = [np.array(corners) * scale for corners in reading.unread]

    width = max(size[0], _NARROWEST)
    marked, left = _mark_cards(photo, reading, quads, unread), (width - size[0]) // 2
    marked = cv2.copyMakeBorder(marked, 0, 0, left, width - size[0] - left, cv2.BORDER_CONSTANT, value=_PANEL)
    return np.vstack([marked, _panel(width, Pyramid(photo), reading, quads)])


def _mark_cards(photo: Pixels, reading: Reading, quads: list[Quad], unread: list[Quad]) -> Pixels:
    marked = _spotlight(photo, quads + unread)
    unit = float(np.clip(np.sqrt(np.median(area(np.array(quads + unread)))) / 11, 9, 22)) if quads or unread else 9
    sets = reading.sets[:MOST_SETS_DRAWN]
    memberships = [[number for number, members in enumerate(sets) if card in members] for card in range(len(quads))]
    for quad in unread:
        draw.dashed_outline(marked, quad, _DOUBT, 0.3 * unit)
    for seen, quad, own in zip(reading.cards, quads, memberships, strict=True):
        if not seen.sure:
            draw.dashed_outline(marked, quad, _DOUBT, 0.3 * unit)
        elif own:
            draw.outline(marked, quad, [_set_color(number) for number in own], 0.4 * unit)
    # Badges go on last, so that no neighbour's outline crosses one.
    taken = [_inside(min(from_card(SQUARE * 0.84, quad), key=sum), marked, unit) for quad in quads + unread]
    for corner in taken[len(quads) :]:
        draw.badge(marked, corner, "?", _DOUBT, unit)
    for card, (seen, quad, own) in enumerate(zip(reading.cards, quads, memberships, strict=True)):
        label, color = (f"{card + 1}", _PLAIN) if seen.sure else (f"{card + 1} ?", _DOUBT)
        draw.badge(marked, taken[card], label, color, 0.85 * unit)
        for number, centre in zip(own, _free_row(quad, len(own), unit, taken), strict=True):
            draw.badge(marked, _inside(centre, marked, unit), set_name(number), _set_color(number), unit)
            taken.append(centre)
    return marked


def _brightened(photo: Pixels) -> Pixels:
    """Cameras expose white cards as grey."""
    lightest = float(np.percentile(photo[::4, ::4].max(axis=2), 99))
    return cv2.convertScaleAbs(photo, alpha=np.clip(240 / max(lightest, 1), 1, 2))


def _spotlight(photo: Pixels, quads: list[Quad]) -> Pixels:
    """Dim everything but the cards, so that a card which was missed stands out."""
    lit = np.full(photo.shape, 150 if quads else 255, np.uint8)
    for quad in quads:
        card = draw.rounded(from_card(SQUARE * 0.98, quad))
        cv2.fillPoly(lit, [card.round().astype(np.int32)], (255, 255, 255), cv2.LINE_AA)
    return cv2.multiply(photo, lit, scale=1 / 255)


def _free_row(quad: Quad, count: int, unit: float, taken: list[Array]) -> Array:
    """Places for a row of badges, on the card's lowest edge at which they cover no other badge."""
    row = np.column_stack([(np.arange(count) - (count - 1) / 2) * 2.2 * unit, np.zeros(count)])
    middles = sorted((quad + np.roll(quad, 1, axis=0)) / 2, key=lambda middle: -middle[1])
    clearances = [np.linalg.norm((middle + row)[:, None] - taken, axis=2).min(initial=2 * unit) for middle in middles]
    return middles[int(np.argmax(clearances))] + row


def _inside(point: Array, picture: Pixels, unit: float) -> Array:
    return np.minimum(np.maximum(point, 1.3 * unit), np.array(picture.shape[1::-1]) - 1.3 * unit)


def _set_color(number: int) -> draw.Color:
    return _SET_COLORS[number % len(_SET_COLORS)]


def _panel(width: int, photo: Pyramid, reading: Reading, quads: list[Quad]) -> Pixels:
    sets = reading.sets[:MOST_SETS_DRAWN]
    notes = [(sentence, _DOUBT) for sentence in doubts(reading)]
    if len(sets) < len(reading.sets):
        notes.append((f"The first {len(sets)} are shown.", _MUTED))
    columns, top = (width - _MARGIN) // _SET_WIDTH, 88 + 36 * len(notes)
    panel = np.full((top + math.ceil(len(sets) / columns) * _SET_HEIGHT, width, 3), _PANEL, np.uint8)
    draw.text(panel, (_MARGIN, 44), headline(reading), _PLAIN, 36)
    for line, (sentence, color) in enumerate(notes):
        draw.text(panel, (_MARGIN, 88 + 36 * line), sentence, color, 24)
    for number, members in enumerate(sets):
        row, column = divmod(number, columns)
        x, y = _MARGIN + column * _SET_WIDTH, top + row * _SET_HEIGHT
        draw.badge(panel, np.array([x + 20, y + _THUMBNAIL[1] / 2]), set_name(number), _set_color(number), 20)
        for place, card in enumerate(members):
            left = x + 52 + place * (_THUMBNAIL[0] + 6)
            upright = np.roll(quads[card], 1, axis=0)
            panel[y : y + _THUMBNAIL[1], left : left + _THUMBNAIL[0]] = crop_card(photo, upright, _THUMBNAIL)
            draw.text(
                panel, (left + _THUMBNAIL[0] / 2, y + _THUMBNAIL[1] + 18), str(card + 1), _MUTED, 20, centred=True
            )
    return panel
