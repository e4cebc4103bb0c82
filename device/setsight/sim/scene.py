"""A whole table, drawn and photographed, with the truth about each card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Quad
from setsight.game import DECK, Card
from setsight.sim import obstacles
from setsight.sim.camera import degrade, illuminate, make_vivid, mix_lamps, shake
from setsight.sim.clutter import draw_clutter, draw_reflection
from setsight.sim.deck import CARD_ASPECT, STANDARD, DeckStyle, draw_back, draw_card, symbol_offsets
from setsight.sim.layout import lay_out, on_card, project
from setsight.sim.noise import Size
from setsight.sim.playing_cards import draw_playing_card
from setsight.sim.surfaces import NAMED_SURFACES, PAPER_WHITE

FaceSource = Callable[[Card], Pixels | None]
"""Gives a landscape picture of a card on white paper, or None to have it drawn."""

FACE_POINTS = (np.linspace(-0.45, 0.45, 10)[:, None] + np.array([-0.35j, 0, 0.35j]) / CARD_ASPECT).ravel()
"""Places all over a card, for `on_card`."""
_LIGHT = (obstacles.GLARE, obstacles.SHADOW)
_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass(frozen=True)
class Setting:
    """Everything about a scene but its cards. Angles are in degrees."""

    size: Size = (1280, 720)
    deck: DeckStyle = STANDARD
    surface: str = "wood"
    layout: str = "grid"
    turn: float = 0
    tilt: float = 15
    zoom: float = 0.88
    harshness: float = 0.3
    clutter: int = 0
    reflections: int = 0
    """Lamps that show in a glossy table."""
    backs: int = 0
    gaps: int = 0
    """Places in the layout from which a card has been taken."""
    playing_cards: int = 0
    dropped: int = 0
    """How many of the cards lie on another. This and the next three hide symbols."""
    hands: int = 0
    glares: int = 0
    shadows: int = 0
    mixed_light: bool = False
    vivid: bool = False
    shake: float = 0
    """In pixels."""


@dataclass(frozen=True)
class DrawnCard:
    card: Card
    corners: Quad
    symbols: Array
    """The centre of each symbol, in pixels."""
    visible: Array
    """The share of each symbol that shows."""
    hidden_by: int = obstacles.COVER
    """What hides most of the rest: `obstacles.COVER`, which the frame counts as, `GLARE` or `SHADOW`."""
    uncovered: float = 1.0
    """The share of the card that no other card, hand or frame hides."""
    showing: Array = field(default_factory=lambda: np.ones(len(FACE_POINTS), bool))
    """Which of FACE_POINTS show."""


@dataclass(frozen=True)
class Scene:
    picture: Pixels
    cards: tuple[DrawnCard, ...]
    """In the order dealt: a later card lies over an earlier one."""
    playing_cards: tuple[Quad, ...]
    faces: Array
    """The pixels that show the face of one of `cards`, or glare on a card of any kind."""


def deal(count: int, rng: np.random.Generator) -> list[Card]:
    return [DECK[index] for index in rng.permutation(len(DECK))[:count]]


def draw_scene(
    cards: Sequence[Card], setting: Setting, rng: np.random.Generator, faces: FaceSource | None = None
) -> Scene:
    picture = NAMED_SURFACES[setting.surface](rng, setting.size)
    for _ in range(setting.reflections):
        draw_reflection(picture, rng)
    draw_clutter(picture, rng, setting.clutter)
    aspect = setting.size[0] / setting.size[1]
    sideways = 45 < setting.turn % 180 < 135
    faces_up = len(cards) + setting.playing_cards
    laid = faces_up + setting.backs
    places = lay_out(setting.layout, laid + setting.gaps, rng, 1 / aspect if sideways else aspect)
    places = project(places, setting.size, setting.turn, setting.tilt, setting.zoom).astype(np.float32)
    quads, gaps = np.split(rng.permutation(places) if setting.gaps else places, [laid])
    for under in range(min(setting.dropped, len(cards) // 2)):
        quads[len(cards) - 1 - under] = obstacles.place_over(quads[under], rng)

    topmost = np.full(picture.shape[:2], obstacles.TABLE, np.int16)
    shadow, shadow_depth = rng.normal(0, 0.008, 2), rng.uniform(0.05, 0.5)
    for index, quad in enumerate(quads):
        length = max(32, round(float(np.linalg.norm(quad - np.roll(quad, 1, axis=0), axis=1).max())))
        if index >= len(cards):
            face = draw_back(rng, length) if index >= faces_up else draw_playing_card(rng)
        elif faces is None or (supplied := faces(cards[index])) is None:
            face = draw_card(cards[index], setting.deck, max(256, length))
        else:
            face = supplied
        face = on_paper(face, length, rng)
        lay_card(picture, face, quad, shadow * length * rng.uniform(0.3, 1.5), shadow_depth)
        cv2.fillConvexPoly(topmost, quad.round().astype(np.int32), (index,))

    picture = _photograph(picture, topmost, np.concatenate([quads[:faces_up], gaps]), setting, rng)
    truth = tuple(_truth(card, quads[index], setting.deck, topmost, index) for index, card in enumerate(cards))
    on_faces = ((topmost >= 0) & (topmost < len(cards))) | (topmost == obstacles.GLARE)
    return Scene(picture, truth, tuple(quads[len(cards) : faces_up]), on_faces)


def _photograph(picture: Pixels, topmost: Array, quads: Array, setting: Setting, rng: np.random.Generator) -> Pixels:
    def over_some(draw: Callable[[Pixels, Array, Quad, np.random.Generator], None], count: int) -> None:
        for _ in range(count):
            draw(picture, topmost, quads[rng.integers(len(quads))], rng)

    over_some(obstacles.draw_hand, setting.hands)
    picture = illuminate(picture, rng, setting.harshness * (0.5 if setting.mixed_light else 1))
    if setting.mixed_light:
        picture = mix_lamps(picture, rng)
    if setting.vivid:
        picture = make_vivid(picture, rng)
    over_some(obstacles.draw_shadow, setting.shadows)
    over_some(obstacles.draw_glare, setting.glares)
    if setting.shake:
        picture = shake(picture, rng, setting.shake)
    return degrade(picture, rng, setting.harshness)


def on_paper(face: Pixels, length: int, rng: np.random.Generator) -> Pixels:
    """A face at the size that it will be seen, on paper that is not quite white."""
    face = cv2.resize(face, (length, round(length / CARD_ASPECT)), interpolation=cv2.INTER_AREA)
    return cv2.convertScaleAbs(face, alpha=PAPER_WHITE / 255 * rng.uniform(0.97, 1.02))


def lay_card(picture: Pixels, face: Pixels, quad: Quad, shadow: Array, shadow_depth: float) -> None:
    height, width = face.shape[:2]
    margin = 4 + np.abs(shadow).max()
    left, top = np.maximum(quad.min(axis=0) - margin, 0).astype(int)
    right, bottom = np.maximum(quad.max(axis=0) + margin, 0).astype(int)
    region = picture[top:bottom, left:right]
    if not region.size:
        return
    size = (region.shape[1], region.shape[0])
    source = (_UNIT_SQUARE * (width, height) - 0.5).astype(np.float32)
    warp = cv2.getPerspectiveTransform(source, (quad - (left, top)).astype(np.float32))
    alpha = cv2.warpPerspective(_rounded_mask(width, height), warp, size)
    cast = cv2.warpAffine(cv2.blur(alpha, (3, 3)), np.column_stack([np.eye(2), shadow]), size)
    shaded = cv2.multiply(
        region, cv2.merge([255 - cv2.convertScaleAbs(cast, alpha=255 * shadow_depth)] * 3), scale=1 / 255
    )
    laid = cv2.warpPerspective(face, warp, size, borderMode=cv2.BORDER_REPLICATE)
    region[:] = cv2.blendLinear(laid, shaded, alpha, 1 - alpha)


def _rounded_mask(width: int, height: int) -> Array:
    radius = 0.055 * width
    x = np.maximum(np.abs(np.arange(width, dtype=np.float32) - (width - 1) / 2) - (width / 2 - radius), 0)
    y = np.maximum(np.abs(np.arange(height, dtype=np.float32) - (height - 1) / 2) - (height / 2 - radius), 0)
    return np.clip(radius + 0.5 - np.sqrt(x**2 + y[:, None] ** 2), 0, 1)


def _truth(card: Card, quad: Quad, style: DeckStyle, topmost: Array, index: int) -> DrawnCard:
    across, along = np.meshgrid(np.linspace(-0.4, 0.4, 3), np.linspace(-0.4, 0.4, 5))
    probes = np.column_stack([across.ravel() * style.symbol_width, along.ravel() * style.symbol_length * CARD_ASPECT])
    places = np.array([probes + np.array([0.5 + offset, 0.5]) for offset in symbol_offsets(card.number, style)])
    points = cv2.perspectiveTransform(places, cv2.getPerspectiveTransform(_UNIT_SQUARE, quad))
    shown = _shown_at(points, topmost)
    over_face = _shown_at(on_card(FACE_POINTS, quad), topmost)
    uncovered = float(np.isin(over_face, (index, *_LIGHT)).mean())
    causes = [other if other in _LIGHT else obstacles.COVER for other in shown[shown != index].tolist()]
    hidden_by = max(causes, key=causes.count, default=obstacles.COVER)
    visible = (shown == index).mean(axis=1)
    return DrawnCard(card, quad, points.mean(axis=1), visible, hidden_by, uncovered, over_face == index)


def _shown_at(points: Array, topmost: Array) -> Array:
    places = points.round().astype(int)
    within = places.clip(0, np.array(topmost.shape[::-1]) - 1)
    return np.where((places == within).all(axis=-1), topmost[within[..., 1], within[..., 0]], obstacles.TABLE)
