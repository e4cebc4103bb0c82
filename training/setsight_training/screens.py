"""Makes training examples for a model of screens: cards of made-up apps, cut as the reader cuts them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import ATTRIBUTES, DECK, Card
from setsight.game.card import COLOR, SHAPE
from setsight.sim.faces import draw_face, fill_rounded
from setsight.sim.figures import Figure
from setsight.sim.quirks import least_length, with_quirks
from setsight.sim.scene import deal
from setsight.sim.screenshot import Screenshot, compress, draw_label, draw_screenshot
from setsight.sim.skin import Skin, hsv, is_dark, random_skin
from setsight.vision.model import FIGURES, OTHER, PART, WHOLE
from setsight.vision.pyramid import Pyramid
from setsight.vision.screen.boxes import centres, distances, inside, sizes
from setsight.vision.screen.comparison import MEASURES, measures
from setsight.vision.screen.face import cut_face
from setsight.vision.screen.rectangles import find_rectangles, size_groups
from setsight_training.examples import Examples
from setsight_training.targets import TARGET, UNKNOWN, bare_target

CARDS_PER_BOARD, _OTHERS_PER_BOARD = 14, 4
# `values` tells which cards are alike, even where `attributes` is unknown. A fourth shape has the value 3.
_BOARD_TARGET = np.dtype([*TARGET.descr, ("values", np.int64, len(ATTRIBUTES)), ("measures", np.float32, MEASURES)])
_MOST_BUTTONS_PER_SCREEN = 4
_INWARD = np.array([1, 1, -1, -1])


class ScreenExampleMaker:
    """Single crops of plain skins, to mix with those of a taught app. Gives the same examples for the same seed."""

    def __init__(self, standard: bool = False) -> None:
        """`standard` keeps made-up shapes and colours out, since they could contradict those of real crops."""
        self._standard = standard

    def make(self, seed: Sequence[int]) -> Examples:
        rng = np.random.default_rng(seed)
        skin, cards = random_skin(rng, self._standard), deal(int(rng.integers(6, 13)), rng)
        selected = set(np.flatnonzero(rng.random(len(cards)) < 0.15).tolist())
        shot = draw_screenshot(cards, skin, rng, selected, length=round(85 * 3.4 ** rng.random()))
        picture = compress(shot.picture, rng) if rng.random() < 0.5 else shot.picture
        boxes = chain(_cards(shot, skin, selected, rng), _others(_rectangles(picture), shot, rng))
        crops, targets = zip(*((cut_face(inside(picture, box)).crop, target) for box, target in boxes), strict=True)
        return Examples(np.array(crops), np.array(list(targets), TARGET))


class BoardExampleMaker:
    """One example is a whole board in one skin: its cards first, then some things that are not cards."""

    def make(self, seed: Sequence[int]) -> Examples:
        rng = np.random.default_rng(seed)
        skin, cards = with_quirks(random_skin(rng), rng), _deal(rng)
        selected = set(rng.choice(len(cards), rng.integers(6), replace=False).tolist())
        shot = draw_screenshot(
            cards, skin, rng, selected, length=max(least_length(skin), round(80 * 3.6 ** rng.random()))
        )
        odd = rng.random() < 0.04 and _redraw_with_fourth_shape(shot, skin, rng)
        picture = compress(shot.picture, rng) if rng.random() < 0.4 else shot.picture
        # The search takes time, so half of the boards go without it.
        found = _rectangles(picture) if rng.random() < 0.5 else np.zeros((0, 4))
        pairs = [(inside(picture, box), target) for box, target in _cards(shot, skin, selected, rng, found)]
        others = [(inside(picture, box), target) for box, target in _others(found, shot, rng)]
        pairs += [others[at] for at in rng.permutation(len(others))[: _OTHERS_PER_BOARD - 2]]
        while len(pairs) < CARDS_PER_BOARD + _OTHERS_PER_BOARD:
            pairs.append(_spoiled(picture, shot, skin, rng))

        faces, targets = [cut_face(piece) for piece, _ in pairs], np.zeros(len(pairs), _BOARD_TARGET)
        targets[list(TARGET.names or ())] = np.array([target for _, target in pairs], TARGET)
        targets["measures"], targets["values"][: len(cards)] = measures(faces), [card.digits for card in cards]
        if odd:
            targets["values"][0, SHAPE], targets["attributes"][0, SHAPE], targets["figure"][0] = 3, UNKNOWN, UNKNOWN
        return Examples(np.array([[face.crop for face in faces]]), targets[None])


def _deal(rng: np.random.Generator) -> list[Card]:
    """Some boards lack values, and some repeat cards, so that the network counts on neither three values nor a deck."""
    digits = np.array([card.digits for card in DECK])
    lacking = rng.random(len(ATTRIBUTES)) < 0.07
    allowed = [rng.permutation(3)[: rng.integers(1, 3) if lacks else 3] for lacks in lacking]
    deck = np.flatnonzero(np.all([np.isin(*pair) for pair in zip(digits.T, allowed, strict=True)], axis=0))
    return [DECK[at] for at in rng.choice(deck, CARDS_PER_BOARD, len(deck) < CARDS_PER_BOARD or rng.random() < 0.4)]


def _redraw_with_fourth_shape(shot: Screenshot, skin: Skin, rng: np.random.Generator) -> bool:
    """Does so to the first card, unless the skin has unnamed shapes, which the fourth might be too like."""
    if any(figure.kind not in FIGURES[:-1] for figure in skin.figures):
        return False
    odd = replace(skin, figures=(Figure.random(str(rng.choice(["star", "heart", "club", "moon"])), rng),) * 3)
    inside(shot.picture, shot.boxes[0])[:] = draw_face(shot.cards[0], odd, tuple(sizes(shot.boxes[0]).tolist()))
    return True


def _spoiled(picture: Pixels, shot: Screenshot, skin: Skin, rng: np.random.Generator) -> tuple[Pixels, Array]:
    """A card's place that shows words or a back, a card under a message, or a place astride two cards."""
    kind, box = rng.random(), shot.boxes[rng.integers(len(shot.boxes))]
    if kind < 0.12:
        astride = box + np.tile(sizes(box) * rng.permutation([0, rng.uniform(-0.6, -0.4)]), 2)
        return inside(picture, astride), bare_target([PART, OTHER])
    piece, size = inside(picture, box).copy(), sizes(box)
    middle = inside(piece, np.append((0, 0), size) + _INWARD * size.min() * max(0.03, skin.border + 0.01))
    plate = hsv(rng.uniform(0, 360), rng.random() ** 2, rng.random())
    ink = skin.inks[rng.integers(3)] if rng.random() < 0.3 else hsv(0, 0, is_dark(skin.paper))
    if kind < 0.65:
        middle[:] = skin.paper if kind < 0.55 else plate
        draw_label(middle, ink, rng)
    else:
        # It hides the middle of the card, where every number has a symbol or a gap that tells.
        near, far = rng.uniform(-0.3, 0.4, 2).clip(0) * size, rng.uniform(0.6, 1.3, 2).clip(max=1) * size
        covered = piece.copy()
        plate = plate if np.abs(np.subtract(plate, skin.paper)).max() > 40 else ink
        fill_rounded(covered, (*near, *far), rng.uniform(0, 0.08) * size.min(), plate)
        draw_label(inside(covered, np.append(near, far)), hsv(0, 0, is_dark(plate)), rng)
        opacity = min(1, rng.uniform(0.8, 1.2))
        piece = np.asarray(cv2.addWeighted(covered, opacity, piece, 1 - opacity, 0), np.uint8)
    return compress(piece, rng) if rng.random() < 0.3 else piece, bare_target([OTHER] if kind < 0.65 else [PART, OTHER])


def _rectangles(picture: Pixels) -> Array:
    return np.concatenate([np.zeros((0, 4)), *size_groups(find_rectangles(Pyramid(picture)))])


def _cards(
    shot: Screenshot, skin: Skin, selected: set[int], rng: np.random.Generator, found: Array | None = None
) -> Iterator[tuple[Array, Array]]:
    """Each card, placed a little carelessly, or where the reader has `found` it."""
    side = sizes(shot.boxes[0]).min()
    usable = found if found is not None else np.zeros((0, 4))
    for place, (card, box) in enumerate(zip(shot.cards, shot.boxes, strict=True)):
        target = screen_target(card, skin.figures[card.digits[SHAPE]].kind)
        if place in selected and skin.selection == "tint":  # Against tinted paper, ink shows in another hue.
            target["attributes"][COLOR] = UNKNOWN
        inset = rng.uniform(-0.015, 0.015) + skin.border * rng.random()
        near = usable[distances(usable, box[None])[:, 0] < 0.09 * side]
        yield near[0] if len(near) else box + side * (inset * _INWARD + rng.normal(0, 0.008, 4)), target


def _others(found: Array, shot: Screenshot, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """The buttons that the reader would find, places beside the grid, symbols alone, and cards run together."""
    side = sizes(shot.boxes[0]).min()
    clear = np.abs(centres(found)[:, None] - centres(shot.boxes)) > (sizes(found)[:, None] + sizes(shot.boxes)) / 2
    for box in rng.permutation(found[clear.any(axis=2).all(axis=1)])[:_MOST_BUTTONS_PER_SCREEN]:
        yield box, bare_target([OTHER])
    # Just above and below the grid, where the reader looks for cards that it has missed.
    step = np.tile((0, sizes(shot.boxes[0])[1] * rng.uniform(1.05, 1.25)), 2)
    for box in (shot.boxes[rng.integers(3)] - step, shot.boxes[-1] + step):
        if box[1] >= 0 and box[3] <= len(shot.picture):
            yield box, bare_target([OTHER])
    # The other rectangles are mostly symbols, alone or run together.
    small = (sizes(found).prod(axis=1) < 0.4 * sizes(shot.boxes[0]).prod()) & (distances(found, shot.boxes) < side).any(
        axis=1
    )
    for box in rng.permutation(found[small & (sizes(found).max(axis=1) < 0.5 * sizes(shot.boxes[0]).max())])[:1]:
        if rng.random() < 0.3:
            yield box, bare_target([PART, OTHER])
    if rng.random() < 0.3:
        yield np.append(shot.boxes[0, :2], shot.boxes[rng.choice([1, 2, -1, -1]), 2:]), bare_target([PART, OTHER])


def screen_target(card: Card, figure: str | None = None) -> Array:
    target = bare_target([WHOLE])
    target["attributes"] = card.digits
    if figure is not None:
        figure = figure if figure in FIGURES else "other"
        target["figure"] = FIGURES.index(figure)
    if figure == "other":
        target["attributes"][SHAPE] = UNKNOWN
    return target
