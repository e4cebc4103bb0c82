import numpy as np
import pytest

from setsight.sim.layout import card_corners, lay_out, project
from setsight.table.layout.grid import lie_upright, place_cards


def photographed(cells, upright=True, turn=0, tilt=0, shear=0, gap=0.15, seed=0):
    rng = np.random.default_rng(seed)
    across, down = np.array([0.64, 1] if upright else [1, 0.64]) + gap
    rows, columns = np.array(cells).T
    centres = (columns + shear * rows) * across + 1j * rows * down + rng.normal(0, 0.035, (len(cells), 2)) @ (1, 1j)
    angles = np.pi / 2 * upright + rng.normal(0, 0.06, len(cells))
    return project(card_corners(centres[:, None], angles[:, None]), (1600, 900), turn, tilt, 0.9)


def cells_of(quads, players="bottom"):
    return [(place.row, place.column) for place in place_cards(quads, players)]


@pytest.mark.parametrize("shape", [(3, 4), (3, 5), (3, 6), (3, 7), (4, 3), (7, 3), (2, 6)])
@pytest.mark.parametrize("upright", [True, False])
@pytest.mark.parametrize("view", [{}, {"turn": 25}, {"turn": -15, "tilt": 45}, {"shear": 0.15}, {"gap": 0.6}])
def test_rows_and_columns(shape, upright, view):
    cells = list(np.ndindex(shape))
    quads = photographed(cells, upright, **view)
    assert cells_of(quads) == cells
    assert lie_upright(quads, "bottom") == upright


@pytest.mark.parametrize("taken", [[(0, 0), (1, 2), (2, 4)], [(0, 2), (1, 2), (2, 2)], [(1, 0), (1, 1), (1, 2)]])
@pytest.mark.parametrize("tilt", [0, 40])
def test_gaps_keep_their_places(taken, tilt):
    cells = [cell for cell in np.ndindex(3, 5) if cell not in taken]
    assert cells_of(photographed(cells, tilt=tilt, turn=8)) == cells


@pytest.mark.parametrize(("players", "turn"), [("bottom", 0), ("left", 90), ("top", 180), ("right", 270)])
def test_the_players_side(players, turn):
    cells = list(np.ndindex(3, 4))
    quads = photographed(cells, turn=turn, tilt=20)
    assert cells_of(quads, players) == cells
    assert lie_upright(quads, players)


@pytest.mark.parametrize("cells", [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 0), (2, 0)], [(0, 0), (1, 1)]])
def test_a_few_cards(cells):
    assert cells_of(photographed(cells)) == cells


@pytest.mark.parametrize("seed", range(5))
def test_strewn_cards_have_no_grid(seed):
    quads = project(lay_out("scattered", 12, np.random.default_rng(seed), 1.6), (1600, 900), 0, 10, 0.9)
    assert set(cells_of(quads)) == {(None, None)}
