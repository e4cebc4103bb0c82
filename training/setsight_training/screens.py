"""Makes training examples for a model of screens: cards of made-up apps, cut as the reader cuts them."""

from collections.abc import Iterator, Sequence

import numpy as np

from setsight.arrays import Array, Pixels
from setsight.game import ATTRIBUTES, Card
from setsight.sim.scene import deal
from setsight.sim.screenshot import Screenshot, compress, draw_screenshot
from setsight.sim.skin import Skin, random_skin
from setsight.vision.model import FIGURES, OTHER, PART, WHOLE
from setsight.vision.pyramid import Pyramid
from setsight.vision.screen.boxes import centres, distances, inside, sizes
from setsight.vision.screen.face import cut_face
from setsight.vision.screen.rectangles import find_rectangles, size_groups
from setsight_training.examples import Examples
from setsight_training.targets import TARGET, UNKNOWN, bare_target

_MOST_BUTTONS_PER_SCREEN = 4
_COLOR, _SHAPE = (list(ATTRIBUTES).index(name) for name in ("color", "shape"))


class ScreenExampleMaker:
    """Gives the same examples for the same seed."""

    def __init__(self, standard: bool = False) -> None:
        """`standard` keeps made-up shapes and colours out, since they could contradict those of real crops."""
        self._standard = standard

    def make(self, seed: Sequence[int]) -> Examples:
        rng = np.random.default_rng(seed)
        skin, cards = random_skin(rng, self._standard), deal(int(rng.integers(6, 13)), rng)
        selected = set(np.flatnonzero(rng.random(len(cards)) < 0.15).tolist())
        shot = draw_screenshot(cards, skin, rng, selected, length=round(85 * 3.4 ** rng.random()))
        picture = compress(shot.picture, rng) if rng.random() < 0.5 else shot.picture
        pairs = [
            (cut_face(inside(picture, box)).crop, target) for box, target in _boxes(picture, shot, skin, selected, rng)
        ]
        crops, targets = zip(*pairs, strict=True)
        return Examples(np.array(crops), np.array(list(targets), TARGET))


def _boxes(
    picture: Pixels, shot: Screenshot, skin: Skin, selected: set[int], rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Each card, placed a little carelessly; the buttons that the reader would find; and cards run together."""
    side = sizes(shot.boxes[0]).min()
    for place, (card, box) in enumerate(zip(shot.cards, shot.boxes, strict=True)):
        target = screen_target(card, skin.figures[card.digits[_SHAPE]].kind)
        if place in selected and skin.selection == "tint":  # Against tinted paper, ink shows in another hue.
            target["attributes"][_COLOR] = UNKNOWN
        inset = rng.uniform(-0.015, 0.015) + skin.border * rng.random()
        yield box + side * (inset * np.array([1, 1, -1, -1]) + rng.normal(0, 0.008, 4)), target

    found = np.concatenate([np.zeros((0, 4)), *size_groups(find_rectangles(Pyramid(picture)))])
    clear = np.abs(centres(found)[:, None] - centres(shot.boxes)) > (sizes(found)[:, None] + sizes(shot.boxes)) / 2
    for box in rng.permutation(found[clear.any(axis=2).all(axis=1)])[:_MOST_BUTTONS_PER_SCREEN]:
        yield box, bare_target([OTHER])
    # Just above and below the grid, where the reader looks for cards that it has missed.
    step = np.tile((0, sizes(shot.boxes[0])[1] * rng.uniform(1.05, 1.25)), 2)
    for box in (shot.boxes[rng.integers(3)] - step, shot.boxes[-1] + step):
        if box[1] >= 0 and box[3] <= len(picture):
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
        target["figure"] = FIGURES.index(figure)
    if figure == "other":
        target["attributes"][_SHAPE] = UNKNOWN
    return target
