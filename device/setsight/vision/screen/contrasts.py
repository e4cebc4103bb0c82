"""Names a board's cards by which of them are alike. A set needs values told apart, whatever they are called."""

from itertools import permutations

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES
from setsight.game.card import NUMBER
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
        rows[NUMBER] = confirm_numbers(rows[NUMBER], np.array([tile.face.extent for tile in tiles]))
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
    np.fill_diagonal(log_odds, 0)
    # The smallest groups beyond three are the odd ones out.
    groups, odd = np.split(_group(log_odds), [_VALUES])
    others = groups.sum(axis=1, keepdims=True) - groups
    likeness = groups @ log_odds / np.maximum(others, 1)
    # A card must be like the rest of its own group, and unlike each other group.
    margins = np.where(others > 0, likeness * (2 * groups - 1), np.inf).min(axis=0)
    confidence = (1 + np.tanh(margins / 2)) / 2
    # With many odd cards, a value may have been split in two.
    doubted = odd.any(axis=0) | (odd.sum() > Contrasts.MOST_ODD)
    confidence[doubted] = np.minimum(confidence[doubted], Contrasts.DOUBTFUL)
    support = groups @ votes / groups.sum(axis=1, keepdims=True)
    naming = _NAMINGS[support[np.arange(len(groups)), _NAMINGS[:, : len(groups)]].sum(axis=1).argmax()]
    nearest = np.where(groups > 0, np.inf, likeness).argmax(axis=0)
    return np.asarray(np.eye(_VALUES)[naming[nearest]] * confidence[:, None])


def confirm_numbers(chances: Array, extents: Array) -> Array:
    """A number is borne out if every clear card whose symbols take the same room has it. The crop hides that room."""
    numbers, confidence = chances.argmax(axis=1), chances.max(axis=1)
    apart = np.abs(np.log(extents[:, None] / extents)).max(axis=2)
    witnesses = (apart < Contrasts.SAME_EXTENT) & (confidence > Contrasts.CLEAR)
    agreed = ~(witnesses & (numbers[:, None] != numbers)).any(axis=1)
    borne_out = (witnesses * confidence).max(axis=1) * agreed
    return np.asarray(np.eye(_VALUES)[numbers] * np.maximum(confidence, borne_out)[:, None])


def _group(log_odds: Array) -> Array:
    """Joins the two groups that are most alike on average, while any are. Gives groups x cards, the largest first."""
    groups = np.eye(len(log_odds))
    while True:
        shares = groups / groups.sum(axis=1, keepdims=True)
        likeness = np.triu(shares @ log_odds @ shares.T, 1)
        first, second = divmod(int(likeness.argmax()), len(groups))
        if likeness[first, second] <= 0:
            return groups[np.argsort(-groups.sum(axis=1), kind="stable")]
        groups[first] += groups[second]
        groups = np.delete(groups, second, axis=0)
