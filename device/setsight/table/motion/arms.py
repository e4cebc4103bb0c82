"""From which side of the picture the arm came that took each card."""

import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass

import cv2
import numpy as np

from setsight.arrays import Array, Corners
from setsight.game import Card
from setsight.game.players import Side
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.thresholds import Reaching
from setsight.vision.reading import SeenCard

_INWARDS: dict[Side, complex] = {"left": 1, "right": -1, "top": 1j, "bottom": -1j}
_BRIDGE = np.ones((3, 3), np.uint8)


@dataclass
class _Watched:
    """A card of the settled table, and the arms that have been on it since it last looked as it did."""

    corners: Corners
    region: Array
    """Its pixels of the thumbnail, as flat indices."""
    plain: frozenset[Side] = frozenset()
    across: frozenset[Side] = frozenset()
    """The sides from frames in which the arm reached right across the picture. `plain` has those from the rest."""
    lain_open: bool = False


class Arms:
    """An arm is whatever differs from the settled table and runs out of the picture.

    A card goes under an arm and does not look the same again. Arms that come once its place has lain open, such as
    the dealer's, do not count.
    """

    def __init__(self) -> None:
        self.sides: dict[Card, frozenset[Side]] = {}
        """For each card that no longer lies as it did, the sides of the arms that were on it as it went."""
        self._settled: Thumbnail | None = None
        self._cards: dict[Card, _Watched] = {}

    def settle(self, thumbnail: Thumbnail, cards: Iterable[SeenCard], hidden: Set[Card] = frozenset()) -> None:
        """A `hidden` card may still lie there, so the arms so far say nothing of who takes it."""
        self._settled = thumbnail
        self._cards = {
            seen.card: _Watched(seen.corners, np.flatnonzero(thumbnail.region([seen.corners]))) for seen in cards
        }
        self.sides = {card: sides for card, sides in self.sides.items() if card not in {*self._cards, *hidden}}

    def see(self, thumbnail: Thumbnail) -> None:
        if self._settled is None or not self._cards:
            return
        changed = thumbnail.since(self._settled).mask
        _, blobs = cv2.connectedComponents(cv2.dilate(changed.astype(np.uint8), _BRIDGE))
        card_side = math.sqrt(np.median([len(watched.region) for watched in self._cards.values()]))
        entries = _entries(blobs, Reaching.THINNEST * card_side)
        for card, watched in self._cards.items():
            region = watched.region
            differs = changed.take(region)
            if np.count_nonzero(differs) <= Reaching.INTACT * len(region):
                if card in self.sides and self._is_faint(watched):
                    continue
                self.sides = {other: sides for other, sides in self.sides.items() if other != card}
                watched.plain, watched.across, watched.lain_open = frozenset(), frozenset(), False
            elif not watched.lain_open:
                y, x = np.divmod(region, blobs.shape[1])
                on_it = np.unique(blobs.take(region)[differs]).tolist()
                arms = [entry for blob in on_it for entry in entries.get(blob, ())]
                sides = {side for entry in arms for side in _possible_sides(*entry, complex(x.mean(), y.mean()))}
                edges = {_INWARDS[edge] for edge, _ in arms}
                if any(-inwards in edges for inwards in edges):
                    watched.across |= sides
                else:
                    watched.plain |= sides
                # An arm that reaches right across the picture shows two sides. Another frame may tell which it is.
                plain, across = watched.plain, watched.across
                self.sides = self.sides | {card: plain if plain & across else plain | across}
                watched.lain_open = not sides and bool(self.sides[card])

    def _is_faint(self, card: _Watched) -> bool:
        """Whether the table is as light as its paper, so that its place may look much the same without it."""
        assert self._settled
        pixels, corners = self._settled.pixels, [card.corners]
        on_cards = self._settled.region(other.corners for other in self._cards.values())
        around = self._settled.region(corners, Reaching.AROUND) & ~on_cards
        if not around.any():
            return False
        table, paper = (np.percentile(pixels[part], 75, axis=0) for part in (around, self._settled.region(corners)))
        return bool((table > Reaching.AS_LIGHT * paper).all())


def side_of(cards: Iterable[Card], sides: Mapping[Card, frozenset[Side]]) -> Side | None:
    """The one side that was on each of these cards, or None where that is unclear."""
    seen = [sides[card] for card in cards if sides.get(card)]
    common = frozenset.intersection(*seen) if len(seen) >= Reaching.FEWEST_SEEN else frozenset()
    return next(iter(common)) if len(common) == 1 else None


def _entries(blobs: Array, thinnest: float) -> dict[int, list[tuple[Side, complex]]]:
    """For each blob, the edges that it crosses, and where."""
    height, width = blobs.shape
    edges: dict[Side, tuple[Array, complex, complex]] = {
        "left": (blobs[:, 0], 0, 1j),
        "right": (blobs[:, -1], width - 1, 1j),
        "top": (blobs[0], 0, 1),
        "bottom": (blobs[-1], (height - 1) * 1j, 1),
    }
    entries: dict[int, list[tuple[Side, complex]]] = {}
    for side, (line, start, step) in edges.items():
        for blob in np.unique(line[line > 0]).tolist():
            if len(crossing := np.flatnonzero(line == blob)) >= thinnest:
                entries.setdefault(blob, []).append((side, start + step * float(crossing.mean())))
    return entries


def _possible_sides(edge: Side, entry: complex, card: complex) -> list[Side]:
    """An arm that runs along the edge which it came in by may belong to someone round the corner."""
    heading = (card - entry) / (abs(card - entry) or 1)
    return [side for side, inwards in _INWARDS.items() if side == edge or (heading / inwards).real > Reaching.ALONG]
