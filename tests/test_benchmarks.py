"""The benchmarks that reach into the reader by name still find what they name."""

import pytest

from benchmarks.ablation import ABLATIONS, switched_off
from benchmarks.stages import timed_stages
from tests.helpers import NO_SET, names, scene_of


@pytest.mark.slow
@pytest.mark.parametrize("ablation", ABLATIONS)
def test_no_one_cue_or_rule_is_needed_for_a_tidy_table(ablation, reader):
    scene = scene_of(NO_SET)
    with switched_off(ablation):
        assert names(reader.read(scene.picture)) == names(scene)


def test_with_both_cues_off_nothing_is_found(reader, scene):
    with switched_off("outline cue"), switched_off("ink cue"):
        assert reader.read(scene.picture).verdict == "no-cards"


def test_each_stage_is_timed(reader):
    with timed_stages() as take:
        reader.read(scene_of(NO_SET).picture)
        assert min(take().values()) > 0
