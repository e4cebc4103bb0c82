"""Draws one card as an app would."""

from string import ascii_uppercase, digits

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import Card
from setsight.sim.deck import Bgr
from setsight.sim.noise import Size
from setsight.sim.skin import Skin, mixed

# Drawn larger and shrunk, since OpenCV's lines are whole pixels thick.
_FINEST_SIDE = 200
_SHIFT = 4


def draw_face(card: Card, skin: Skin, size: Size, selected: bool = False) -> Pixels:
    """The card at this width and height, with the skin's background in its rounded corners."""
    scale = max(1, round(_FINEST_SIDE / min(size)))
    width, height = size[0] * scale, size[1] * scale
    unit = min(width, height)
    paper = skin.selection_color if selected and skin.selection == "tint" else skin.paper
    face = plain((width, height), skin.background)
    rim, edge = skin.border * unit, skin.inks[card.digits[1]] if skin.ink_border else skin.border_color
    if selected and skin.selection in ("frame", "dashes"):
        rim, edge = skin.selection_width * unit, skin.selection_color
    if rim:
        fill_rounded(face, (0, 0, width, height), skin.corner * unit, edge)
    if selected and skin.selection == "dashes":
        face[np.add.outer(np.arange(height), np.arange(width)) // (unit // 14) % 3 == 0] = paper
    fill_rounded(face, (rim, rim, width - rim, height - rim), max(0, skin.corner * unit - rim), paper)
    _draw_symbols(face, card, skin, paper)
    if skin.key_corner:
        _draw_key(face, skin.key_corner, _own_rng(card, skin))
    if selected and skin.selection == "dim":
        face = np.asarray(cv2.addWeighted(face, 0.6, plain((width, height), skin.background), 0.4, 0), np.uint8)
    face = np.asarray(cv2.resize(face, size, interpolation=cv2.INTER_AREA), np.uint8)
    if skin.paper_fade:
        fade = np.linspace(0, 1, size[1])[:, None, None] * skin.paper_fade * np.array([1, 0.6, 0.4])
        face = np.clip(face - fade, 0, 255).astype(np.uint8)
    return _worn(face, skin.wear, _own_rng(card, skin)) if skin.wear else face


def plain(size: Size, color: Bgr) -> Pixels:
    """A picture of one colour. OpenCV fills it many times quicker than numpy does."""
    picture = np.empty((size[1], size[0], 3), np.uint8)
    cv2.rectangle(picture, (0, 0), size, [int(channel) for channel in color], -1)
    return picture


def fill_rounded(picture: Pixels, box: tuple[float, float, float, float], radius: float, color: Bgr) -> None:
    left, top, right, bottom = (round(edge) for edge in box)
    right, bottom, reach = right - 1, bottom - 1, round(radius)
    cv2.rectangle(picture, (left + reach, top), (right - reach, bottom), color, -1)
    cv2.rectangle(picture, (left, top + reach), (right, bottom - reach), color, -1)
    for x in (left + reach, right - reach):
        for y in (top + reach, bottom - reach):
            cv2.circle(picture, (x, y), reach, color, -1)


def _own_rng(card: Card, skin: Skin) -> np.random.Generator:
    """An app has one picture of each card, so its chance details are the same each time."""
    return np.random.default_rng((card.index, skin.figures[0].variant))


def _draw_key(face: Pixels, corner: tuple[float, float], rng: np.random.Generator) -> None:
    unit, letter = min(face.shape[:2]), str(rng.choice(list(ascii_uppercase + digits)))
    x, y = np.multiply(corner, face.shape[1::-1]) + unit * np.array([-0.04, 0.05])
    cv2.putText(face, letter, (round(x), round(y)), cv2.FONT_HERSHEY_SIMPLEX, unit / 220, (120, 120, 120), 2)


def _worn(face: Pixels, wear: float, rng: np.random.Generator) -> Pixels:
    height, width = face.shape[:2]
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 1.2 * wear), 1)
    warp[:, 2] = warp[:, 2] + rng.normal(0, 0.015 * wear * min(height, width), 2)
    moved = cv2.warpAffine(face, warp, (width, height), borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    density = np.exp(rng.normal(0, 0.07 * wear) + rng.normal(0, 0.03 * wear, 3)).astype(np.float32)
    light = cv2.resize(rng.normal(-4 * wear, 3 * wear, (2, 2, 1)).astype(np.float32), (width, height))
    grain = rng.standard_normal((height, width), np.float32) * np.float32(2 * wear)
    return np.clip(255 - (255 - moved) * density + (light + grain)[..., None], 0, 255).astype(np.uint8)


def _draw_symbols(face: Pixels, card: Card, skin: Skin, paper: Bgr) -> None:
    unit, ink = min(face.shape[:2]), skin.inks[card.digits[1]]
    outlines = _outlines(card, skin, np.array(face.shape[1::-1]))
    polygons = [np.round(outline * 2**_SHIFT).astype(np.int32) for outline in outlines]
    shading = {"solid": "solid", "striped": skin.shading, "open": skin.open_shading}[card.fill]
    if skin.opaque_symbols:
        cv2.fillPoly(face, polygons, paper := skin.paper, shift=_SHIFT)
    if shading in ("tint", "wash") or (shading == "solid" and not skin.solid_fade):
        opacity = {"solid": skin.solid_opacity, "tint": skin.stripe_cover, "wash": 0.75 * skin.stripe_cover}[shading]
        cv2.fillPoly(face, polygons, mixed(paper, ink, opacity), shift=_SHIFT)
    elif shading:
        for outline in outlines:
            _shade(face, outline, shading, skin, ink)
    if shading != "wash" and {"solid": skin.outlined[0], "striped": skin.outlined[1], "open": True}[card.fill]:
        cv2.polylines(
            face, polygons, True, skin.outline_color or ink, max(1, round(skin.stroke * unit) - 1), shift=_SHIFT
        )
    if skin.detail:
        spots = np.random.default_rng(skin.figures[card.digits[3]].variant).uniform(-0.2, 0.2, (2, 2))
        for outline in outlines:
            extent = np.ptp(outline, axis=0)
            for x, y in (outline.mean(axis=0) + spots * extent).astype(int).tolist():
                cv2.circle(face, (x, y), round(0.07 * extent.min()), skin.detail, -1)


def _outlines(card: Card, skin: Skin, size: Array) -> list[Array]:
    along, across = size[::-1] if skin.stacked else size
    places, width = _places(card, skin)
    figure, centres = skin.figures[card.digits[3]], places * (along, across)
    width, height = np.multiply((width * along, skin.symbol_size[1] * across), skin.figure_scales[card.digits[3]])
    if not skin.stacked:
        outline = figure.outline(width, height)
    elif figure.kind == "squiggle":  # It lies down, where a triangle stays upright.
        outline = figure.outline(width, height)[:, ::-1]
    else:
        outline = figure.outline(height, width)
    if skin.turn:
        turned = outline @ cv2.getRotationMatrix2D((0, 0), skin.turn, 1)[:, :2]
        outline = turned * np.ptp(outline, axis=0) / np.ptp(turned, axis=0)
    return [outline + size / 2 + (centre[::-1] if skin.stacked else centre) for centre in centres]


def _places(card: Card, skin: Skin) -> tuple[Array, float]:
    """The symbols' centres and their width, as shares of the card along its line of symbols and across it."""
    (width, height), pitch = skin.symbol_size, skin.pitch
    steps = np.arange(card.number) - (card.number - 1) / 2
    room, aside = max(0, (0.8 - height) / 2), np.zeros(card.number)
    if skin.spacing == "outer" and card.number == 2:
        steps *= 2
    elif skin.spacing == "even" and card.number == 2:
        steps *= 1.35
    elif skin.spacing == "stretched":
        width, pitch = (2 * pitch + width - (card.number - 1) * (pitch - width)) / card.number, pitch - width
        width = min(width, 0.78)
        pitch += width
    elif skin.spacing == "leading":
        steps = np.arange(card.number) - 1.0
    elif skin.spacing == "diagonal":
        aside = steps * min(0.25, (0.8 - height) / 2)
    elif skin.spacing == "triangle" and card.number == 3:
        aside = np.array([1, -1, 1]) * min(room, 0.58 * height)
        steps *= 0.55 if room > 0.5 * height else 1
    elif skin.spacing == "scattered":
        rng = _own_rng(card, skin)
        steps, aside = rng.permutation(3)[: card.number] - 1.0, rng.uniform(-room, room, card.number)
    return np.column_stack([steps * pitch, aside]), width


def _shade(face: Pixels, outline: Array, shading: str, skin: Skin, ink: Bgr) -> None:
    """Fills one symbol with a pattern or a gradient."""
    corner = np.maximum(np.floor(outline.min(axis=0)) - 1, 0).astype(int)
    (left, top), (right, bottom) = corner, np.ceil(outline.max(axis=0)).astype(int) + 2
    patch = face[top:bottom, left:right]
    polygon = np.round((outline - corner) * 2**_SHIFT).astype(np.int32)
    inside = cv2.fillPoly(np.zeros(patch.shape[:2], np.uint8), [polygon], (1,), shift=_SHIFT)
    # However small the symbol, several stripes must cross it.
    least = np.ptp(outline, axis=0).min() / (8 if shading == "rings" else 4)
    period = max(3, min(skin.stripe_period * min(face.shape[:2]), least))
    opacity = (inside * _pattern(shading, skin, inside, corner, period)).astype(np.float32)
    patch[:] = cv2.blendLinear(plain(inside.shape[::-1], ink), patch, opacity, 1 - opacity)


def _pattern(shading: str, skin: Skin, inside: Pixels, corner: Array, period: float) -> Array:
    """The ink's opacity over a symbol whose mask lies at this corner of the card."""
    cover = skin.stripe_cover
    if shading in ("rings", "core"):
        depth = cv2.distanceTransform(inside, cv2.DIST_L2, 3)
        return depth / period % 1 < cover if shading == "rings" else depth > (0.8 - cover / 2) * depth.max()
    y, x = (
        np.arange(count, dtype=np.float32) + at for count, at in zip(inside.shape, corner[::-1].tolist(), strict=True)
    )
    cos, sin = (np.float32(turn(np.radians(skin.stripe_angle))) for turn in (np.cos, np.sin))
    down, sideways = np.add.outer(y * cos, x * sin), np.add.outer(y * sin, -x * cos)
    if shading in ("solid", "gradient", "half", "bands"):
        spanned = down[inside > 0]
        share = np.clip((down - spanned.min()) / np.ptp(spanned), 0, 1)
        if shading == "bands":
            nearest = np.clip(np.rint(share * (skin.bands + 1)), 1, skin.bands)
            return np.abs(share * (skin.bands + 1) - nearest) < cover / 2
        solid = skin.solid_opacity * (1 - skin.solid_fade * share)
        return np.asarray({"solid": solid, "gradient": share, "half": share > 0.5}[shading])
    first, second = _fraction(down / period), _fraction(sideways / period)
    match shading:
        case "lines":
            return first < cover
        case "hatch":
            return np.minimum(first, second) < cover * 0.6
        case "checks":
            return np.asarray((first < 0.5) == (second < 0.5))
    return np.maximum(first, second) < cover**0.5


def _fraction(values: Array) -> Array:
    return values - np.floor(values)
