"""Counts what is claimed about drawn decks that the model was not taught."""

from collections import Counter
from dataclasses import replace

import numpy as np

from harness.strange_decks import BOLT, DECKS, DROP, HEART, HOUSE, MOON, TEE, photo_of
from setsight import Reader
from setsight.sim.deck import STANDARD
from setsight.sim.scene import deal
from setsight.sim.skin import WHITE, Skin
from setsight.vision.wording import remedies

_STANDARD_INKS = tuple(STANDARD.inks.values())
SKINS = {name: skin for name, (skin, _) in DECKS.items()} | {
    "standard inks": Skin(WHITE, _STANDARD_INKS, (HEART, HOUSE, MOON), stroke=0.022),
    "standard inks, dots": replace(DECKS["houses"][0], inks=_STANDARD_INKS, figures=(DROP, BOLT, TEE)),
}
PHOTOS_EACH, SEED = 20, 300


def measure(reader: Reader, skin: Skin, photos: int = PHOTOS_EACH) -> Counter[str]:
    rng, counts = np.random.default_rng(SEED), Counter[str]()
    for _ in range(photos):
        reading = reader.read(photo_of(deal(12, rng), skin, rng).picture)
        counts.update(
            photos=1,
            claims=int(reading.verdict in ("sets", "no-set")),
            sure_cards=sum(seen.sure for seen in reading.cards),
            advised=int(any("setsight teach" in remedy for remedy in remedies(reading))),
        )
    return counts
