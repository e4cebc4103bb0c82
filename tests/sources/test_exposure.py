import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from setsight.sources.exposure import LONGEST_US, TARGET, Exposure, Limits, Paper, corrected
from setsight.sources.metering import Step, Tuner

MODULE_3 = Limits(26, 1.12, 16.0, 10_000)


def table(*papers, side=60):
    """A dark picture with a blank card of each colour, and the cards' corners."""
    picture, cards = np.full((100, 100 * max(len(papers), 12), 3), 30, np.uint8), []
    for index, paper in enumerate(papers):
        left, right, bottom = 100 * index + 5, 100 * index + 5 + side * 3 // 2, 10 + side
        picture[10:bottom, left:right] = paper
        cards.append(((left, 10), (right, 10), (right, bottom), (left, bottom)))
    return picture, cards


def locked(paper=TARGET, count=12):
    tuner = Tuner(can_focus=True)
    assert tuner.review(*table(*[paper] * count)) == [Step.METER, Step.FOCUS]
    tuner.metered(Paper(paper))
    tuner.focused(succeeded=True)
    return tuner


def test_the_paper_is_measured_and_the_table_is_not():
    assert Paper.measure(*table(*[(150, 160, 200)] * 3)) == Paper(200, pytest.approx(1.25), pytest.approx(0.9375))


def test_the_brightest_card_counts_but_glare_cannot_darken_the_rest_without_end():
    assert not Paper.measure(*table(200, 200, 200, 255)).acceptable
    assert Paper.measure(*table(170, 170, 170, 216)).on_target
    assert Paper.measure(*table(143, 143, 143, 255)).on_target


def test_clipped_paper_tells_nothing_of_colour():
    assert Paper.measure(*table((200, 240, 255))) == Paper(250, 1, 1)


@given(
    st.builds(Exposure, st.integers(26, 83_000), st.floats(1, 16), st.floats(0.5, 8), st.floats(0.5, 8)),
    st.builds(Paper, st.floats(8, 255), st.floats(0.1, 10), st.floats(0.1, 10)),
    st.sampled_from([0, 8333, 10_000]),
)
def test_a_correction_keeps_to_the_sensor_and_to_whole_flicker_periods(exposure, paper, period):
    result = corrected(exposure, paper, Limits(26, 1.12, 16.0, period))
    assert 26 <= result.time_us <= LONGEST_US
    assert 1.12 <= result.gain <= 16
    if period:
        assert result.time_us % period == 0 or (result.time_us < period and result.gain < 1.15)


def test_a_correction_goes_the_right_way():
    before = Exposure(20_000, 2.0, 2.0, 1.7)

    def change(level):
        after = corrected(before, Paper(level), MODULE_3)
        return after.time_us * after.gain / 40_000

    assert change(255) < change(230) < change(TARGET) == pytest.approx(1) and change(120) > 2
    warm = corrected(before, Paper(TARGET, red=1.1, blue=0.9), MODULE_3)
    assert warm.red_gain < 2.0 and warm.blue_gain > 1.7


@pytest.mark.parametrize(
    ("paper", "steps"),
    [
        (185, []),
        (218, []),
        (170, [Step.METER]),
        (230, [Step.METER]),
        (255, [Step.METER]),
        ((175, 200, 200), [Step.METER]),
    ],
)
def test_only_a_real_drift_is_metered_again(paper, steps):
    assert locked().review(*table(*[paper] * 12)) == steps


def test_a_target_out_of_reach_is_tried_again_only_when_the_light_changes():
    tuner = locked(paper=110)
    assert tuner.review(*table(*[112] * 12)) == []
    assert tuner.review(*table(*[130] * 12)) == [Step.METER]


def test_an_empty_table_unlocks_once():
    tuner = locked()
    assert [tuner.review(*table()) for _ in range(3)] == [[Step.UNLOCK], [], []]
    assert tuner.review(*table(*[TARGET] * 3)) == [Step.METER, Step.FOCUS]


def test_something_white_that_is_no_longer_taken_for_a_card_holds_the_lock_for_a_while():
    tuner, (picture, _) = locked(), table(*[TARGET] * 12)
    assert [tuner.review(picture, []) for _ in range(3)] == [[], [], [Step.UNLOCK]]


def test_focus_waits_for_cards_and_after_a_failure_for_more():
    tuner = Tuner(can_focus=True)
    tuner.metered(Paper(TARGET))
    assert [tuner.review(*table(*[TARGET] * count)) for count in (2, 3)] == [[], [Step.FOCUS]]
    tuner.focused(succeeded=False)
    assert [tuner.review(*table(*[TARGET] * count)) for count in (3, 5, 6)] == [[], [], [Step.FOCUS]]


def test_a_moved_camera_focuses_again():
    assert locked().review(*table(*[TARGET] * 12, side=58)) == []
    assert locked().review(*table(*[TARGET] * 12, side=48)) == [Step.FOCUS]
