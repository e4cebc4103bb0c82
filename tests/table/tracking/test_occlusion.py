"""An arm that has come to rest is told from one that has left, even if it is much like a busy cloth."""

import numpy as np
import pytest

from setsight.sim.hand import Arm
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.tracking.occlusion import find_occluders
from setsight.vision.geometry import as_corners
from tests.helpers import scene_of

SKIN_TINT, SLEEVE_TINT = (0.8, 0.9, 1.12), (1.05, 0.85, 1.1)


def seen_to_arrive(surface, seed, sleeve_tint):
    """For an arm from each side: whether something seems to arrive as it comes, and as it leaves."""
    scene = scene_of(seed=seed, surface=surface, zoom=0.6, harshness=0.1)
    cloth, size = scene.picture.mean(axis=(0, 1)), scene.picture.shape[1::-1]
    arm = Arm(*(tuple(np.minimum(cloth * tint, 255).tolist()) for tint in (SKIN_TINT, sleeve_tint)))
    layout = [as_corners(drawn.corners) for drawn in scene.cards]
    bare, palm = Thumbnail(scene.picture, size), complex(*np.mean(layout[5], axis=0))
    for towards_the_shoulder in (1, -1, 1j, -1j):
        covered = Thumbnail(arm.drawn_over(scene.picture, palm + towards_the_shoulder, palm, 130), size)
        yield tuple(
            any(occluder.arrived for occluder in find_occluders(now, before, layout, layout, []))
            for now, before in ((covered, bare), (bare, covered))
        )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("surface", ["terrazzo", "cloth"])
def test_an_arm_has_arrived_only_in_the_picture_that_shows_it(surface, seed):
    assert set(seen_to_arrive(surface, seed, SLEEVE_TINT)) == {(True, False)}


@pytest.mark.parametrize("brightness", [0.6, 1.6])
@pytest.mark.parametrize("surface", ["terrazzo", "cloth", "carpet"])
def test_a_sleeve_that_passes_for_shade_is_not_waited_for_once_it_has_left(surface, brightness):
    assert not any(leaving for _, leaving in seen_to_arrive(surface, 1, brightness))
