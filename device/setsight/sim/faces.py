"""Draws one card as an app would."""

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import Card
from setsight.sim.deck import Bgr
from setsight.sim.noise import Size
from setsight.sim.skin import Skin

# Drawn larger and shrunk, since OpenCV's lines are whole pixels thick.
_FINEST_SIDE = 200
_SHIFT = 4


def draw_face(card: Card, skin: Skin, size: Size, selected: bool = False) -> Pixels:
    """The card at this width and height, with the skin's background in its rounded corners."""
    scale = max(1, round(_FINEST_SIDE / min(size)))
    width, height = size[0] * scale, size[1] * scale
    unit = min(width, height)
    paper = skin.selection_color if selected and skin.selection == "tint" else skin.paper
    face: Pixels = np.empty((height, width, 3), np.uint8)
    face[:] = skin.background
    rim, edge = skin.border * unit, skin.border_color
    if selected and skin.selection in ("frame", "dashes"):
        rim, edge = skin.selection_width * unit, skin.selection_color
    if rim:
        fill_rounded(face, (0, 0, width, height), skin.corner * unit, edge)
    if selected and skin.selection == "dashes":
        face[np.add.outer(np.arange(height), np.arange(width)) // (unit // 14) % 3 == 0] = paper
    fill_rounded(face, (rim, rim, width - rim, height - rim), max(0, skin.corner * unit - rim), paper)
    _draw_symbols(face, card, skin, paper)
    face = np.asarray(cv2.resize(face, size, interpolation=cv2.INTER_AREA), np.uint8)
    if skin.paper_fade:
        fade = np.linspace(0, 1, size[1])[:, None, None] * skin.paper_fade * np.array([1, 0.6, 0.4])
        face = np.clip(face - fade, 0, 255).astype(np.uint8)
    return face


def fill_rounded(picture: Pixels, box: tuple[float, float, float, float], radius: float, color: Bgr) -> None:
    left, top, right, bottom = (round(edge) for edge in box)
    right, bottom, reach = right - 1, bottom - 1, round(radius)
    cv2.rectangle(picture, (left + reach, top), (right - reach, bottom), color, -1)
    cv2.rectangle(picture, (left, top + reach), (right, bottom - reach), color, -1)
    for x in (left + reach, right - reach):
        for y in (top + reach, bottom - reach):
            cv2.circle(picture, (x, y), reach, color, -1)


def _draw_symbols(face: Pixels, card: Card, skin: Skin, paper: Bgr) -> None:
    unit, ink = min(face.shape[:2]), skin.inks[card.digits[1]]
    outlines = _outlines(card, skin, np.array(face.shape[1::-1]))
    polygons = [np.round(outline * 2**_SHIFT).astype(np.int32) for outline in outlines]
    striped = card.fill == "striped"
    if card.fill == "solid":
        cv2.fillPoly(face, polygons, ink, shift=_SHIFT)
    elif striped and skin.shading in ("tint", "wash"):
        tint = np.add(paper, np.subtract(ink, paper) * skin.stripe_cover * (0.75 if skin.shading == "wash" else 1))
        cv2.fillPoly(face, polygons, tint.tolist(), shift=_SHIFT)
    elif striped:
        inside = cv2.fillPoly(np.zeros(face.shape[:2], np.uint8), polygons, (1,), shift=_SHIFT)
        # However small the symbol, several stripes must cross it.
        period = min(
            skin.stripe_period * unit, np.ptp(outlines[0], axis=0).min() / (8 if skin.shading == "rings" else 4)
        )
        face[(inside > 0) & _pattern(skin, inside, max(3, period))] = ink
    if not (striped and skin.shading == "wash"):
        cv2.polylines(
            face, polygons, True, skin.outline_color or ink, max(1, round(skin.stroke * unit) - 1), shift=_SHIFT
        )


def _outlines(card: Card, skin: Skin, size: Array) -> list[Array]:
    along, across = size[::-1] if skin.stacked else size
    (width, height), pitch = skin.symbol_size, skin.pitch
    steps = np.arange(card.number) - (card.number - 1) / 2
    if skin.spacing == "outer" and card.number == 2:
        steps *= 2
    elif skin.spacing == "even" and card.number == 2:
        steps *= 1.35
    elif skin.spacing == "stretched":
        width, pitch = (2 * pitch + width - (card.number - 1) * (pitch - width)) / card.number, pitch - width
        width = min(width, 0.78)
        pitch += width
    slope = min(0.25, (0.8 - height) / 2) if skin.spacing == "diagonal" else 0
    figure = skin.figures[card.digits[3]]
    centres = np.column_stack([steps * pitch * along, steps * slope * across])
    if not skin.stacked:
        return [figure.outline(width * along, height * across) + size / 2 + centre for centre in centres]
    if figure.kind == "squiggle":  # It lies down, where a triangle stays upright.
        outline = figure.outline(width * along, height * across)[:, ::-1]
    else:
        outline = figure.outline(height * across, width * along)
    return [outline + size / 2 + centre[::-1] for centre in centres]


def _pattern(skin: Skin, inside: Pixels, period: float) -> Array:
    if skin.shading == "rings":
        return cv2.distanceTransform(inside, cv2.DIST_L2, 3) / period % 1 < skin.stripe_cover
    y, x = (np.arange(count, dtype=np.float32) / period for count in inside.shape)
    cos, sin = (np.float32(turn(np.radians(skin.stripe_angle))) for turn in (np.cos, np.sin))
    first = _fraction(np.add.outer(y * cos, x * sin))
    if skin.shading == "lines":
        return first < skin.stripe_cover
    second = _fraction(np.add.outer(y * sin, -x * cos))
    if skin.shading == "hatch":
        return np.minimum(first, second) < skin.stripe_cover * 0.6
    return np.maximum(first, second) < skin.stripe_cover**0.5


def _fraction(values: Array) -> Array:
    return values - np.floor(values)
