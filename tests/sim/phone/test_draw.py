import numpy as np
import pytest

from setsight.sim.phone.app import App
from setsight.sim.phone.conditions import Conditions
from setsight.sim.phone.draw import Painter


@pytest.mark.parametrize("size", [(308, 480), (540, 1200), (1200, 800)])
def test_cards_are_drawn_where_the_view_says(size):
    app, painter = App(0, Conditions(screen_size=size)), Painter(size)
    app.start_game(0)
    sliding, plain = painter.draw(app.view(0.1)), painter.draw(app.view(0.5))
    box = app.view(0.5).cards[4].box
    app.tap(*box.centre, 0.6)
    rows, columns = np.nonzero((painter.draw(app.view(0.7)) != plain).any(axis=2))
    assert sliding.shape == plain.shape == (size[1], size[0], 3) and (sliding != plain).any()
    assert [columns.min(), rows.min(), columns.max(), rows.max()] == pytest.approx(np.multiply(box, size * 2), abs=2)
