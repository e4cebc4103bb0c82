"""The benchmarks that reach into the reader by name still find what they name."""

import pytest

from benchmarks.ablation import ABLATIONS, switched_off
from benchmarks.stages import timed_stages
from tests.helpers import NO_SET, names, scene_of


@pytest.mark.slow
@pytest.mark.parametrize("ablation", ABLATIONS)
def test_no_one_stage_or_rule_is_needed_for_a_tidy_table(ablation, reader):
    scene = scene_of(NO_SET)
    with switched_off(ablation):
        assert names(reader.read(scene.picture)) == names(scene)


def test_a_rule_that_is_switched_off_has_no_effect(reader):
    picture = scene_of([*NO_SET[:11], NO_SET[0]]).picture
    with switched_off("each card once"):
        assert reader.read(picture).verdict == "no-set"
    assert reader.read(picture).verdict == "unsure"


def test_each_stage_is_timed(reader):
    with timed_stages() as take:
        reader.read(scene_of(NO_SET).picture)
        assert min(take().values()) > 0
