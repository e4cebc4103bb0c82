"""Gives each thing in play its place, so that a smudge or a half-cleared table does not spoil the grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from setsight.arrays import Array
from setsight.config.settings import Side
from setsight.table.board import Place
from setsight.table.grid import place_cards
from setsight.table.strays import CROWDING
from setsight.table.tracker import same_place
from setsight.vision.geometry import holds, stack
from setsight.vision.reading import Corners

Cells = dict[int, Place]


def assign_places(
    quads: Sequence[Corners], sure: Array, players: Side, last_deal: Sequence[Corners]
) -> tuple[Place, ...]:
    """`sure` marks the quads that are certainly cards."""
    places = place_cards(stack(quads), players)
    for grid in _grids(quads, sure, places, players, last_deal):
        cells = {at: (p.row, p.column) for at, p in grid.items() if p.row is not None and p.column is not None}
        if cells and len(set(cells.values())) == len(grid):
            top, left = (min(axis) for axis in zip(*cells.values(), strict=True))
            return tuple(
                replace(place, row=cells[at][0] - top, column=cells[at][1] - left)
                if at in cells
                else replace(place, row=None, column=None)
                for at, place in enumerate(places)
            )
    return places


def _grids(
    quads: Sequence[Corners], sure: Array, places: tuple[Place, ...], players: Side, last_deal: Sequence[Corners]
) -> Iterator[Cells]:
    """Ways to find the grid, the best informed first. Each leaves out what it cannot place."""
    everything = stack(quads)
    fitting = sure | ~np.any(holds(everything[sure], everything.mean(axis=1), CROWDING), axis=0)
    stayed = same_place(last_deal, quads)
    if 0 < fitting.sum() < len(last_deal) and stayed[:, fitting].any(axis=0).all():
        dealt = place_cards(stack(last_deal), players)
        yield {at: dealt[stayed[:, at].argmax()] for at in np.flatnonzero(fitting).tolist()}
    for chosen in (fitting, sure):
        own = places if chosen.all() else place_cards(everything[chosen], players)
        yield dict(zip(np.flatnonzero(chosen).tolist(), own, strict=True))
