"""Draws unsure.jpg."""

from itertools import count

import numpy as np
from PIL import Image

from scripts.pictures import IMAGES
from setsight import Doubt, Reader
from setsight.sim.scene import Setting, deal, draw_scene
from setsight.vision.annotate import annotate


def main() -> None:
    """The first drawn table on which the reader doubts one card of twelve for glare, and so gives no answer."""
    reader = Reader()
    for seed in count():
        rng = np.random.default_rng(seed)
        picture = draw_scene(deal(12, rng), Setting(size=(1100, 620), glares=1), rng).picture
        reading = reader.read(picture)
        reasons = [doubts[0] for doubts in (*(seen.doubts for seen in reading.cards), *reading.unread_doubts) if doubts]
        if reasons == [Doubt.GLARE] and len(reading.cards) + len(reading.unread) == 12 and not reading.sets:
            break
    Image.fromarray(annotate(picture, reading)[..., ::-1]).reduce(2).save(IMAGES / "unsure.jpg", quality=85)


if __name__ == "__main__":
    main()
