from itertools import islice

from setsight.sim.game import SimulatedGame


def test_lingering_players_leave_the_deal_alone():
    looked = []
    shots = SimulatedGame(0, (320, 180), linger=lambda seconds: looked.append(seconds) or seconds < 3).shots()
    while not looked:
        first = next(shots)
    assert len(first.layout) == 12
    assert all(shot.layout == first.layout and not shot.hands for shot in islice(shots, 29))
    assert any(shot.hands for shot in islice(shots, 5))
