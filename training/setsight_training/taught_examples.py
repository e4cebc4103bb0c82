"""Makes examples for learning one deck or app: mostly its real crops, with drawn standard cards among them."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.dataset.folders import LabelledCrop
from setsight.game import Card
from setsight.game.card import NUMBER
from setsight.sim.deck import EUROPEAN, STANDARD, draw_card
from setsight.sim.scene import deal, draw_scene
from setsight.sim.screenshot import compress
from setsight.sim.skin import hsv
from setsight.vision.classifier import Classifier
from setsight.vision.load import load_picture
from setsight.vision.medium import SCREENS, Medium
from setsight.vision.model import CLEAR, OTHER, OTHER_GAME
from setsight.vision.screen.face import cut_face
from setsight_training.examples import (
    ExampleMaker,
    Examples,
    cut_up,
    face_example,
    random_setting,
    real_example,
    with_trouble,
)
from setsight_training.screens import ScreenExampleMaker, screen_target
from setsight_training.targets import UNKNOWN

_STANDARD_TABLES = 0.25
# A short training has too few of those tables to show every printing in every light, so single cards are added.
_STANDARD_CARDS_PER_TABLE = 14
# Enough that the model does not forget what a covered card looks like.
_TROUBLED_TABLES = 0.5
# Shares of a face's height: the rim that may show the table, and the most paper added on each side.
_TRIM, _MOST_MARGIN = 0.03, 0.2
_REAL_CROPS_PER_TABLE, _REAL_CROPS_PER_SCREEN = 24, 16
_MOST_COMPARED = 256
# The share of a value's crops on which the shipped model must agree, for the value to count as a standard one.
_MOSTLY = 0.8


class TaughtExampleMaker:
    """Gives the same examples for the same seed."""

    def __init__(self, real: Sequence[LabelledCrop], medium: Medium) -> None:
        self._tables, self._medium = ExampleMaker(real), medium
        self._replaced, self._foreign = compare_with_standard(real, medium)
        self.tells_standard = bool(self._foreign.any())

    def make(self, seed: Sequence[int]) -> Examples:
        rng = np.random.default_rng((*seed, 1))
        if self._medium == SCREENS:
            drawn = self._as_standard(ScreenExampleMaker().make(seed))
            real = [_screen_example(crop, rng) for crop in self._pick(_REAL_CROPS_PER_SCREEN, rng)]
        else:
            drawn = Examples.join([self._table(rng), self._standard_cards(rng)])
            real = [real_example(crop, rng) for crop in self._pick(_REAL_CROPS_PER_TABLE, rng)]
        return Examples.join([drawn, *real])

    def _pick(self, count: int, rng: np.random.Generator) -> list[LabelledCrop]:
        """Each card as often as any other, however many crops it has."""
        cards = list(self._tables.by_card.values())
        return [crops[rng.integers(len(crops))] for crops in (cards[i] for i in rng.integers(len(cards), size=count))]

    def _table(self, rng: np.random.Generator) -> Examples:
        setting, count = random_setting(rng), int(rng.integers(6, 19))
        if rng.random() < _TROUBLED_TABLES:
            setting = with_trouble(setting, rng)
        if rng.random() < _STANDARD_TABLES:
            return self._as_standard(cut_up(draw_scene(deal(count, rng), setting, rng), rng))
        cards = [crop.card for crop in self._pick(count, rng)]
        scene = draw_scene(cards, replace(setting, deck=STANDARD), rng, lambda card: self._face(card, rng))
        return cut_up(scene, rng)

    def _standard_cards(self, rng: np.random.Generator) -> Examples:
        cards = deal(_STANDARD_CARDS_PER_TABLE, rng)
        faces = [draw_card(card, (EUROPEAN if rng.random() < 0.25 else STANDARD).varied(rng), 200) for card in cards]
        examples = [face_example(face, card, rng) for face, card in zip(faces, cards, strict=True)]
        return self._as_standard(Examples.join(examples))

    def _face(self, card: Card, rng: np.random.Generator) -> Pixels | None:
        """With more or less paper around it. Where a card showed no edge, its crop may be smaller than the card."""
        if (face := self._tables.real_face(card, rng)) is None:
            return None
        height, width = face.shape[:2]
        y, x = round(_TRIM * height), round(_TRIM * width)
        rows, columns = ((_TRIM + _MOST_MARGIN * rng.random(2) ** 2) * (height, width / 2)).astype(int).tolist()
        return cv2.copyMakeBorder(face[y:-y, x:-x], rows, rows, columns, columns, cv2.BORDER_REPLICATE)

    def _as_standard(self, examples: Examples) -> Examples:
        """A card with a foreign value is of another game. A value that the owner's deck replaces has no label."""
        values, views = examples.targets["attributes"], examples.targets["view"]
        if self.tells_standard:
            foreign = (self._foreign[np.arange(values.shape[1]), values] & (values != UNKNOWN)).any(axis=1)
            views[foreign, CLEAR] = False
            views[~examples.targets["wholeness"][:, OTHER], OTHER_GAME] = True
        values[self._replaced[np.arange(values.shape[1]), values]] = UNKNOWN
        return examples


def compare_with_standard(crops: Sequence[LabelledCrop], medium: Medium) -> tuple[Array, Array]:
    """Each is 4 x 3: the standard values that the deck replaces, and those of them that none of its cards shows."""
    chosen = [crops[index] for index in np.random.default_rng(0).permutation(len(crops))[:_MOST_COMPARED]]
    predicted = Classifier(medium.shipped_model).classify(np.array([crop.load(medium) for crop in chosen]))
    labelled, read = np.eye(3)[np.array([crop.card.digits for crop in chosen])], predicted.attributes
    replaced = (labelled * read).sum(axis=0) < _MOSTLY * labelled.sum(axis=0)
    replaced[NUMBER] = False
    if predicted.views is None:  # A model of screens has no way to say "the standard deck".
        return replaced, np.zeros_like(replaced)
    # One of the deck's values may be a standard one under another's label.
    shown = np.einsum("nav,naw,n->avw", labelled, read, 1 - predicted.views[:, OTHER_GAME])
    return replaced, replaced & ~(shown > _MOSTLY * labelled.sum(axis=0)[..., None]).any(axis=1)


def _screen_example(crop: LabelledCrop, rng: np.random.Generator) -> Examples:
    """At another size, cut a little differently, perhaps selected, and perhaps through a video."""
    card = load_picture(crop.path).pixels
    scale = rng.uniform(85, 260) / max(card.shape)
    card = cv2.resize(card, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    side = min(card.shape[:2])
    if rng.random() < 0.2:
        frame = hsv(rng.uniform(0, 360), rng.uniform(0.6, 1), rng.uniform(0.4, 1))
        cv2.rectangle(card, (0, 0), card.shape[1::-1], frame, round(side * rng.uniform(0.05, 0.16)))
    slack = max(1, round(0.025 * side))
    card = cv2.copyMakeBorder(card, slack, slack, slack, slack, cv2.BORDER_REPLICATE)
    card = compress(card, rng) if rng.random() < 0.6 else card
    top, left, bottom, right = rng.integers(0, 2 * slack, 4)
    return Examples(cut_face(card[top : -1 - bottom, left : -1 - right]).crop[None], screen_target(crop.card)[None])
