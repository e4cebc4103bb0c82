"""The camera's motion, with the cards as landmarks. Their names match them up however far the picture has jumped."""

from collections.abc import Iterable

import cv2
import numpy as np

from setsight.arrays import Array, Corners
from setsight.table.thresholds import Camera
from setsight.vision.geometry import area, as_corners, centres, stack
from setsight.vision.reading import SeenCard

STILL = np.eye(2, 3)


def camera_motion(before: Iterable[SeenCard], now: Iterable[SeenCard]) -> Array | None:
    """The turn, scale and shift that most cards have made. It may be `STILL` itself, or None if too few agree."""
    earlier = {seen.card: seen.corners for seen in before}
    both = [seen for seen in now if seen.card in earlier]
    if len(both) < Camera.FEWEST_LANDMARKS:
        return None
    quads = stack([seen.corners for seen in both])
    old, new = centres(stack([earlier[seen.card] for seen in both])), centres(quads)
    side = float(np.sqrt(np.median(area(quads))))
    if np.median(np.linalg.norm(new - old, axis=1)) < Camera.LEAST_MOVE * side:
        return STILL
    warp, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=Camera.ASTRAY * side)
    return warp if warp is not None and agree.sum() >= max(Camera.FEWEST_LANDMARKS, len(both) / 2) else None


def warped(corners: Corners, warp: Array) -> Corners:
    return as_corners(np.array(corners) @ warp[:, :2].T + warp[:, 2])
