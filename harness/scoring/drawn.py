"""Scores readings of drawn scenes against their truth."""

from collections import Counter

import numpy as np

from setsight import Reading, find_sets
from setsight.game import is_set
from setsight.sim.scene import Scene
from setsight.vision.geometry import contains


def match(scene: Scene, reading: Reading) -> list[int | None]:
    """For each card that was read, the drawn card under its centre; None for a ghost."""
    truth = np.array([drawn.corners for drawn in scene.cards]).reshape(-1, 4, 2)
    matches: list[int | None] = []
    for seen in reading.cards:
        centre = np.mean(seen.corners, axis=0)
        under = [int(i) for i in np.flatnonzero(contains(truth, centre[None])) if i not in matches]
        matches.append(min(under, key=lambda i: np.hypot(*(truth[i].mean(axis=0) - centre)), default=None))
    return matches


def judge(scene: Scene, reading: Reading) -> Counter[str]:
    """Counts for one scene. A card with a half-hidden symbol need not be read, but must not be misread."""
    matches = match(scene, reading)
    truths = [None if index is None else scene.cards[index].card for index in matches]
    readable = {index for index, drawn in enumerate(scene.cards) if drawn.visible.min() > 0.5}
    counts = Counter(boards=1, cards=len(readable))
    for seen, index, truth in zip(reading.cards, matches, truths, strict=True):
        right = seen.card == truth
        counts["right"] += right and index in readable
        counts["unsure_right"] += right and index in readable and not seen.sure
        counts["sure_wrong"] += seen.sure and not right
        counts["ghosts"] += truth is None
    claims = ([card for position in claim if (card := truths[position])] for claim in reading.sets)
    false_set = any(len(cards) < 3 or not is_set(*cards) for cards in claims)
    showing = [drawn.card for drawn in scene.cards if drawn.visible.max() > 0.5]
    counts["false_claims"] += false_set or (reading.verdict == "no-set" and bool(find_sets(showing)))
    return counts
