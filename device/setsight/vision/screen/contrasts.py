"""Names a board's cards by which of them are alike. A set needs values told apart, whatever they are called."""

from itertools import permutations

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES
from setsight.vision.classifier import Classifier
from setsight.vision.screen.boxes import sizes
from setsight.vision.screen.comparison import Comparison, log_odds_alike, measures
from setsight.vision.screen.pipeline import Tile
from setsight.vision.screen.thresholds import Contrasts, Tiles

_VALUES = 3
_NAMINGS = np.array(list(permutations(range(_VALUES))))


class ContrastNamer:
    """Names one board after another. It remembers some cards, so that an app's values keep their names."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._remembered: dict[tuple[int, ...], Tile] = {}
        self._last: list[Tile] = []
        self._chances = np.zeros((0, len(ATTRIBUTES), _VALUES))

    def name(self, tiles: list[Tile]) -> Array:
        """Probabilities: cards x 4 attributes x 3 values. What a row lacks of 1 is doubt."""
        if [tile.face for tile in tiles] == [tile.face for tile in self._last]:
            self._remember()  # Only now, since a card that is fading in never looks the same twice.
            return self._chances
        if self._remembered and not _same_app(tiles, list(self._remembered.values())):
            self._remembered = {}
        count = len(tiles)
        joint = self._compare([*tiles, *self._remembered.values()])
        # A few cards show too little of an app's contrasts. A full board is best left to speak for itself.
        own = self._compare(tiles) if self._remembered and count >= Contrasts.FULL_BOARD else joint
        earlier = np.eye(_VALUES)[np.array(list(self._remembered), int).reshape(-1, len(ATTRIBUTES))]
        rows = []
        for attribute, embeddings in enumerate(joint.embeddings.swapaxes(0, 1)):
            alike, names = log_odds_alike(embeddings[:count], embeddings[count:]) > 0, earlier[:, attribute]
            votes = np.maximum(own.votes[:count, attribute], Contrasts.LEAST_VOTE)
            votes = votes + Contrasts.MEMORY * (alike @ names) / np.maximum(names.sum(axis=0), 1)
            rows.append(name_values(own.embeddings[:count, attribute], votes))
        self._last, self._chances = tiles, np.stack(rows, axis=1)
        return self._chances

    def _compare(self, tiles: list[Tile]) -> Comparison:
        features = np.array([tile.features for tile in tiles])
        return Comparison(*self._classifier.compare(features, measures([tile.face for tile in tiles])))

    def _remember(self) -> None:
        sure = self._chances.max(axis=2).min(axis=1) > Contrasts.DOUBTFUL
        for tile, digits, is_sure in zip(self._last, self._chances.argmax(axis=2).tolist(), sure, strict=True):
            if is_sure:
                self._remembered.pop(tuple(digits), None)
                self._remembered[tuple(digits)] = tile
        self._remembered = dict(list(self._remembered.items())[-Contrasts.REMEMBERED :])


def _same_app(tiles: list[Tile], others: list[Tile]) -> bool:
    """Whether some card of each has the same paper, and their cards lie the same way up."""
    papers, other_papers = (np.array([tile.face.paper for tile in group]) for group in (tiles, others))
    upright = {bool(np.less(*sizes(group[0].box) * (1.1, 1))) for group in (tiles, others)}
    return len(upright) == 1 and bool(np.abs(papers[:, None] - other_papers).max(axis=2).min() < Tiles.SAME_PAPER)


def name_values(embeddings: Array, votes: Array) -> Array:
    """One attribute's probabilities (cards x 3). The cards are grouped, and the groups take the names they vote for."""
    log_odds = log_odds_alike(embeddings, embeddings).astype(float)
    errors = 1 / (1 + np.exp(np.minimum(np.abs(log_odds), 50)))
    clear = _clear_cards(log_odds > 0, errors)
    members = np.unique((log_odds > 0)[clear] & clear, axis=0)
    members = members[np.argsort(-members.sum(axis=1), kind="stable")]
    counts = members.sum(axis=1)
    if len(members) > _VALUES:
        # The smallest groups are the odd ones out. If there are many such cards, a value may have been split in two.
        clear = members[counts > counts[_VALUES]].any(axis=0) & (counts[_VALUES:].sum() <= Contrasts.MOST_ODD)
    shares = (members / counts[:, None])[:_VALUES]
    naming = _NAMINGS[(shares @ votes)[np.arange(len(shares)), _NAMINGS[:, : len(shares)]].sum(axis=1).argmax()]
    names = np.eye(_VALUES)[naming[(shares @ log_odds).argmax(axis=0)]]
    confidence = 1 - errors[:, clear].max(axis=1, initial=0)
    return names * np.where(clear, confidence, np.minimum(confidence, Contrasts.DOUBTFUL))[:, None]


def _clear_cards(alike: Array, errors: Array) -> Array:
    """Leaves out the most doubtful cards, until any two of the rest are plainly alike or plainly not."""
    clear = np.ones(len(alike), bool)
    while True:
        among = alike & clear
        # Two cards that are alike must be like the same others.
        doubts = np.maximum(errors, alike & (among[:, None] != among).any(axis=2)) * (clear[:, None] & clear)
        if doubts.max() <= Contrasts.MOST_ERROR:
            return clear
        clear[(doubts + errors * clear * clear[:, None]).sum(axis=1).argmax()] = False
