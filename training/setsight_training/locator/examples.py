"""Draws the locator's tables, and cuts patches from them with the maps that it should give."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.sim.camera import misexpose
from setsight.sim.home_made import HomeMadeDeck
from setsight.sim.layout import ROW_LAYOUTS
from setsight.sim.scene import FaceSource, deal, draw_scene
from setsight.vision.geometry import centres, offsets, stack
from setsight.vision.photo.locator import (
    CENTRE,
    HIDDEN,
    KIND,
    KINDS,
    MAPS,
    OTHER_DECK,
    PLAYING_CARD,
    QUAD,
    STANDARD,
    STRIDE,
    cell_centres,
    encode_quads,
    levelled,
)
from setsight_training.examples import ExampleMaker, random_setting, with_trouble

PATCH = 192
_SCENE_SIZE = (480, 360)
_CELLS = PATCH // STRIDE
_CELL_CENTRES = cell_centres(*np.meshgrid(np.arange(_CELLS), np.arange(_CELLS))).reshape(-1, 2)
# The lengths of card that it learns, in pixels.
_SHORTEST, _LONGEST = 24, 170
# Shares of a card and of a symbol. With less of it in view, a card may be found or not.
_TELLING, _IN_VIEW = 0.15, 0.6
_ROWS_FROM = 8
# How fast a peak falls off along a card and across it, in card coordinates.
_SPREAD = np.array([0.3, 0.36])


@dataclass(frozen=True)
class Table:
    """A levelled picture, and a row for each card that lies face up."""

    picture: Pixels
    quads: Array
    kinds: Array
    hidden: Array
    telling: Array
    """Whether enough of it shows that it must be found."""


class Patch(NamedTuple):
    picture: Pixels
    maps: Array
    near: Array
    """How much each cell's quad, kind and hidden symbol count."""
    ignored: Array
    """The cells that may be called a centre or not."""


def draw_table(faces: ExampleMaker, rng: np.random.Generator) -> Table:
    setting = random_setting(rng)
    if rng.random() < 0.7:
        setting = with_trouble(setting, rng)
    distance = rng.uniform(0.4, 1) if rng.random() < 0.4 else 1
    shake = rng.uniform(2, 9) * (rng.random() < 0.1)
    setting = replace(setting, size=_SCENE_SIZE, zoom=setting.zoom * distance, shake=shake)
    setting = replace(setting, clutter=round(setting.clutter / distance), backs=int(rng.choice([0, 0, 0, 1, 2])))
    cards = deal(int(rng.integers(3, 25)), rng)
    if rng.random() < 0.14:
        setting, cards = replace(setting, playing_cards=int(rng.integers(2, 10))), cards[: rng.integers(5)]
    # A few cards cannot take as much trouble as a full table, and still show.
    most = 1 + len(cards) // 4
    setting = replace(setting, glares=min(setting.glares, most), hands=min(setting.hands, most))
    setting = replace(setting, reflections=int(rng.choice([0, 0, 0, 1, 2])), gaps=int(rng.choice([0, 0, 1, 2, 3])))
    kind, source = _deck(faces, setting.deck.european, rng)
    scene = draw_scene(cards, setting, rng, source)
    picture = misexpose(scene.picture, rng) if rng.random() < 0.22 else scene.picture
    others = len(scene.playing_cards)
    # In tidy rows, a card that is wholly covered still shows as a break in the pattern.
    in_rows = setting.layout in ROW_LAYOUTS and len(cards) >= _ROWS_FROM and setting.zoom <= 1
    return Table(
        levelled(picture),
        stack([*(drawn.corners for drawn in scene.cards), *scene.playing_cards]),
        np.array([kind] * len(cards) + [PLAYING_CARD] * others),
        np.array([drawn.visible.min() < _IN_VIEW for drawn in scene.cards] + [False] * others),
        np.array([in_rows or drawn.uncovered > _TELLING for drawn in scene.cards] + [True] * others),
    )


def _deck(faces: ExampleMaker, european: bool, rng: np.random.Generator) -> tuple[int, FaceSource | None]:
    if rng.random() < 0.2:
        deck = HomeMadeDeck.random(rng)
        return OTHER_DECK, lambda card: deck.draw(card, rng)
    return STANDARD, None if european or rng.random() < 0.5 else lambda card: faces.real_face(card, rng)


def cut_patch(table: Table, rng: np.random.Generator) -> Patch:
    """Most often near a card, turned, flipped and stretched. Beyond the picture it is black, as the margin is."""
    length = np.median(np.linalg.norm(table.quads[:, 1] - table.quads[:, 0], axis=1))
    scale = np.clip(np.exp(rng.uniform(-0.7, 0.25)), _SHORTEST / length, _LONGEST / length)
    if rng.random() < 0.8:
        middle = centres(table.quads)[rng.integers(len(table.quads))] + rng.normal(0, PATCH / 4, 2) / scale
    else:
        middle = rng.uniform((0, 0), _SCENE_SIZE)
    # Only quarter turns, so that the frame stays upright.
    linear = np.diag(scale * rng.choice([-1, 1], 2) * np.exp(rng.normal(0, 0.07, 2)))[rng.permutation(2)]
    shift = PATCH / 2 - linear @ middle
    picture = cv2.warpAffine(table.picture, np.column_stack([linear, shift]), (PATCH, PATCH))
    gains = np.exp(rng.normal(0, 0.12) + rng.normal(0, 0.04, 3))
    tones = 255 * np.linspace(0, 1, 256)[:, None, None] ** np.exp(rng.normal(0, 0.2)) * gains
    picture = cv2.LUT(picture, tones.clip(0, 255).astype(np.uint8))
    return wanted_maps(replace(table, picture=picture, quads=table.quads @ linear.T + shift))


def wanted_maps(table: Table) -> Patch:
    """For a table that is one patch large."""
    middles = centres(table.quads)
    heat = np.exp(-((offsets(_CELL_CENTRES, table.quads) / _SPREAD) ** 2).sum(axis=2) / 2)
    wanted = table.telling & ((middles >= 0) & (middles < PATCH)).all(axis=1)
    ignored = (heat[~wanted] > 0.05).any(axis=0)
    heat = heat / heat.max(axis=1, keepdims=True, initial=1e-9) * wanted[:, None]
    maps = np.zeros((len(_CELL_CENTRES), MAPS), np.float32)
    maps[:, CENTRE] = heat.max(axis=0)
    near = np.where(maps[:, CENTRE] > 0.2, maps[:, CENTRE], 0)
    cells = np.flatnonzero(near)
    owners = heat[:, cells].argmax(axis=0)
    maps[cells, HIDDEN] = table.hidden[owners]
    maps[cells, KIND] = np.eye(len(KINDS))[table.kinds[owners]]
    maps[cells, QUAD] = encode_quads(table.quads[owners], _CELL_CENTRES[cells])
    square = (_CELLS, _CELLS)
    return Patch(table.picture, maps.T.reshape(MAPS, *square), near.reshape(square), ignored.reshape(square))
