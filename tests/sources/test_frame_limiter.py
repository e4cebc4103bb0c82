import pytest

from setsight.sources.frame import FrameLimiter
from tests.fakes.clock import FakeClock


def test_work_counts_towards_the_wait_and_lateness_brings_no_burst():
    clock, times = FakeClock(), []
    pace = FrameLimiter(10, clock)
    for work in (0.03, 0.09, 1, 0, 0, 0):
        assert pace.wait()
        times.append(clock.now)
        clock.sleep(work)
    assert times == pytest.approx([0, 0.1, 0.2, 1.2, 1.3, 1.4])


def test_a_long_wait_comes_in_parts():
    clock = FakeClock()
    pace = FrameLimiter(0.5, clock)
    assert [(pace.wait(), clock.now) for _ in range(5)] == [
        (True, 0),
        (False, 0.5),
        (False, 1),
        (False, 1.5),
        (True, 2),
    ]
