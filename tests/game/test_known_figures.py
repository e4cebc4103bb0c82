import pytest

from harness.scoring import known_figures
from harness.scoring.known_figures import Figure
from harness.scoring.set_bounds import could_be_without_set, some_table_holds
from setsight.game.estimate import Estimate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("figures", [known_figures.exact_set_figures, known_figures.exact_reach_figures])
def test_exact_figures_are_reproduced(figures):
    for name, ours, known in figures():
        assert ours == known, name


def test_simulated_figures_are_reproduced_at_a_small_size():
    # Twice the 95% interval, or one of so many figures would be out by chance.
    figures = list(known_figures.simulated_figures(deals=200_000, games=20_000))
    assert [figure for figure in figures if figure.miss > figure.margin * max(1, figure.relative_run**0.5)] == []


@pytest.mark.parametrize(
    ("known", "verdict"),
    [
        ("49.7", "DIFFERS"),
        ("49.85", "intervals overlap"),
        ("49.95", "within our interval"),
        ("50.1", "within our interval"),
        ("50.15", "intervals overlap"),
        ("50.3", "DIFFERS"),
    ],
)
def test_a_figure_is_judged_by_its_distance(known, verdict):
    assert Figure("half", Estimate(0.5, 0.499, 0.501), known, relative_run=1).verdict == verdict


def test_the_proofs_rule_out_nothing_that_exists():
    assert could_be_without_set(20)
    assert some_table_holds(9, 12) and not some_table_holds(9, 13)
