"""Draws a new deck for each seed. A card's attributes say only which cards of that deck are alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.dataset.folders import LabelledCrop
from setsight.game import Card
from setsight.game.card import NUMBER
from setsight.sim.any_deck import AnyDeck
from setsight.sim.deck import EUROPEAN, STANDARD, draw_card
from setsight.sim.home_made import HomeMadeDeck
from setsight.sim.quirks import with_quirks
from setsight.sim.scene import deal, draw_scene, on_paper
from setsight.sim.screenshot import compress
from setsight.sim.skin import random_skin
from setsight.vision.crop import paper_white
from setsight.vision.model import CLEAR, OTHER, VIEWS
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
from setsight_training.screens import draw_board, screen_target
from setsight_training.targets import TARGET

DECK_TARGET = np.dtype([*TARGET.descr, ("deck", np.int64), ("on_screen", np.bool_)])
CARDS_PER_DECK = 18
_KINDS = {"any": 0.62, "printed": 0.07, "standard": 0.04, "real": 0.12, "app": 0.11, "any on a screen": 0.04}
# The share of decks that also lie on a table, which costs as much as their single cards do.
_ON_A_TABLE = 0.4


class DeckMaker:
    def __init__(self, real: Iterable[LabelledCrop], legible: float = 0) -> None:
        """`legible` is the share of the made-up decks that is made so. The rest teach the network to doubt."""
        self._legible, decks = legible, defaultdict(list)
        # Real crops are of one deck if they are in one dataset, and their names begin with the same letters.
        for crop in real:
            decks[crop.path.parents[1], re.split("[^a-z]", crop.path.name)[0]].append(crop)
        self._real, self._faces = list(decks.values()), [ExampleMaker(crops) for crops in decks.values()]

    def make(self, seed: Sequence[int]) -> Examples:
        rng = np.random.default_rng((*seed, 1))
        kind, cards = str(rng.choice(list(_KINDS), p=list(_KINDS.values()))), deal(CARDS_PER_DECK, rng)
        if kind == "app":
            examples = _board(rng)
        elif kind == "any on a screen":
            draw = replace(AnyDeck.random(rng), unsteadiness=0).draw
            crops = [cut_face(compress(draw(card, rng), rng)).crop for card in cards]
            examples = Examples(np.array(crops), np.array([screen_target(card) for card in cards], TARGET))
        elif kind == "real" and self._real:
            examples = self._real_deck(rng)
        else:
            face = _drawn_deck(kind, self._legible, rng)
            table = [_table(face, rng)] if rng.random() < _ON_A_TABLE else []
            cards, trouble = cards[6 * len(table) :], rng.choice([0.3, 0.3, 1])
            singles = [face_example(on_paper(face(card), 256, rng), card, rng, trouble) for card in cards]
            examples = Examples.join(table + singles)
        targets = np.zeros(len(examples), DECK_TARGET)
        targets[list(TARGET.names or ())] = examples.targets
        targets["deck"], targets["on_screen"] = rng.integers(2**62), kind in ("app", "any on a screen")
        targets["view"][targets["on_screen"] & ~targets["wholeness"][:, OTHER]] = np.arange(len(VIEWS)) == CLEAR
        return Examples(examples.crops, targets)

    def _real_deck(self, rng: np.random.Generator) -> Examples:
        """Real paper, print and light. Most often all its inks are turned to other hues."""
        crops, faces = self._real[deck := rng.integers(len(self._real))], self._faces[deck]
        chosen = [crops[index] for index in rng.choice(len(crops), CARDS_PER_DECK)]
        table = [_table(partial(faces.real_face, rng=rng), rng)] if rng.random() < _ON_A_TABLE else []
        examples = Examples.join(table + [real_example(crop, rng) for crop in chosen])
        turn = cv2.Rodrigues(np.full(3, 3**-0.5) * rng.uniform(0, 2 * np.pi) * (rng.random() < 0.7))[0]
        return replace(examples, crops=_recoloured(examples.crops, turn))


def _recoloured(crops: Pixels, matrix: Array) -> Pixels:
    """The light keeps its colour."""
    pairs = zip(crops, paper_white(crops), strict=True)
    return np.array([cv2.transform(crop, paper[:, None] * matrix / paper) for crop, paper in pairs])


def _drawn_deck(kind: str, legible: float, rng: np.random.Generator) -> Callable[[Card], Pixels]:
    if kind == "standard":
        return partial(draw_card, style=(EUROPEAN if rng.random() < 0.3 else STANDARD).varied(rng), length=256)
    if kind == "printed":
        return partial(HomeMadeDeck.random(rng).draw, rng=rng)
    deck = AnyDeck.random(rng)
    return partial((deck.made_legible(rng) if legible and rng.random() < legible else deck).draw, rng=rng)


def _table(face: Callable[[Card], Pixels | None], rng: np.random.Generator) -> Examples:
    setting = replace(random_setting(rng), size=(720, 540), playing_cards=3 * (rng.random() < 0.1))
    setting = with_trouble(setting, rng) if rng.random() < 0.55 else replace(setting, harshness=setting.harshness / 2)
    return cut_up(draw_scene(deal(int(rng.integers(6, 15)), rng), setting, rng, face), rng)


def _board(rng: np.random.Generator) -> Examples:
    board = draw_board(with_quirks(random_skin(rng), rng), rng)
    board.targets["attributes"][:, NUMBER + 1 :] = board.targets["values"]
    return Examples(board.crops, board.targets[list(TARGET.names or ())].astype(TARGET))
