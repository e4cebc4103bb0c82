"""Decks and an app whose symbols and inks no shipped model has seen."""

from dataclasses import dataclass, replace

import numpy as np

from setsight.game import DECK
from setsight.game.words import Words
from setsight.sim.faces import draw_face
from setsight.sim.scene import Setting, draw_scene
from setsight.sim.skin import FIND_A_SET, WHITE, Skin, hsv

_TURN = np.linspace(0, 2 * np.pi, 80, endpoint=False)
_HALF = np.linspace(0, np.pi, 40)
_SURFACES = ("wood", "plain", "dark", "carpet")


@dataclass(frozen=True)
class Outline:
    points: tuple
    kind = "other"

    def outline(self, width, height):
        points = np.array(self.points, float)
        return ((points - points.min(axis=0)) / np.ptp(points, axis=0) - 0.5) * (width, height)


def _outline(x, y):
    return Outline(tuple(zip(x, y, strict=True)))


HEART = _outline(np.sin(_TURN) ** 3, -13 * np.cos(_TURN) + 5 * np.cos(2 * _TURN) + 2 * np.cos(3 * _TURN))
MOON = _outline(np.r_[-np.sin(_HALF), -0.35 * np.sin(_HALF)], np.r_[np.cos(_HALF), -np.cos(_HALF)])
BOLT = Outline(((5, 0), (0, 6), (3, 6), (1, 11), (8, 4), (5, 4), (8, 0)))
DROP = _outline(np.sin(_TURN) * np.sin(_TURN / 2) ** 1.5, -np.cos(_TURN))
HOUSE = Outline(((4, 0), (8, 4), (8, 10), (5.5, 10), (5.5, 7), (2.5, 7), (2.5, 10), (0, 10), (0, 4)))
TEE = Outline(((0, 0), (9, 0), (9, 3), (6.2, 3), (6.2, 10), (2.8, 10), (2.8, 3), (0, 3)))

DECKS = {
    "hearts": (
        Skin(WHITE, (hsv(58, 0.9, 0.6), hsv(188, 0.95, 0.7), hsv(318, 0.85, 0.85)), (HEART, MOON, BOLT), stroke=0.022),
        Words(("olive", "cyan", "magenta"), ("solid", "striped", "open"), ("heart", "moon", "bolt")),
    ),
    "houses": (
        Skin(
            WHITE,
            (hsv(25, 0.8, 0.45), hsv(85, 0.9, 0.7), hsv(240, 0.9, 0.9)),
            (DROP, HOUSE, TEE),
            symbol_size=(0.2, 0.5),
            stroke=0.02,
            shading="dots",
        ),
        Words(("brown", "lime", "blue"), ("full", "dotted", "empty"), ("drop", "house", "tee")),
    ),
    # The standard shapes, in inks that lie between the standard ones.
    "sweets": (
        Skin(WHITE, (hsv(28, 0.95, 0.95), hsv(215, 0.9, 0.8), hsv(330, 0.6, 0.95)), stroke=0.022),
        Words(color=("orange", "blue", "pink")),
    ),
}
APP = (
    replace(
        FIND_A_SET, inks=DECKS["hearts"][0].inks, figures=(HEART, BOLT, HOUSE), paper=(225, 245, 250), shading="hatch"
    ),
    replace(DECKS["hearts"][1], shape=("heart", "bolt", "house")),
)


def photo_of(cards, skin, rng, surfaces=_SURFACES, shadow=False):
    """A scene as an owner would take it: from above or a little aside, in uneven light.

    In place of a skin, a function may draw each face from its card and the generator.
    """
    surface, turn, tilt = str(rng.choice(surfaces)), rng.uniform(-20, 20) + 90 * rng.integers(4), rng.uniform(0, 30)
    setting = Setting((1600, 1200), surface=surface, turn=turn, tilt=tilt, harshness=rng.uniform(0.2, 0.5))

    def face(card):
        drawn = skin(card, rng) if callable(skin) else draw_face(card, skin, (356, 228))
        return np.rot90(drawn, 2 * rng.integers(2)).copy()

    scene = draw_scene(cards, setting, rng, face)
    return replace(scene, picture=_shaded(scene.picture, rng)) if shadow else scene


def photographed(hands, skin, seed, **options):
    """Each picture is its pixels, and each card with a point on it."""
    rng = np.random.default_rng(seed)
    for cards in hands(rng):
        scene = photo_of(cards, skin, rng, **options)
        yield scene.picture, [(drawn.card, drawn.corners.mean(axis=0)) for drawn in scene.cards]


def _shaded(picture, rng):
    """With the photographer's shadow over about a third of it."""
    y, x = np.ogrid[-1 : 1 : picture.shape[0] * 1j, -1 : 1 : picture.shape[1] * 1j]
    angle, softness = rng.uniform(0, 2 * np.pi), rng.uniform(0.03, 0.2)
    inside = np.clip((x * np.cos(angle) + y * np.sin(angle) - rng.uniform(0.1, 0.5)) / softness, 0, 1)
    return (picture * (1 - rng.uniform(0.25, 0.45) * inside[..., None])).astype(np.uint8)


def by_the_dozen(rng, deck=DECK):
    cards = [deck[index] for index in rng.permutation(len(deck))]
    return [cards[start : start + 12] for start in range(0, len(cards), 12)]


def nine_by_nine(rng):
    return [[DECK[index] for index in row] for row in rng.permutation(len(DECK)).reshape(9, 9)]
