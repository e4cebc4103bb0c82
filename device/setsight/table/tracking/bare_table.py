"""How the table looked before the deal. A doubtful thing that was there then is a spot in the cloth."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from setsight.arrays import Array, Corners
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.thresholds import Cloth
from setsight.vision.geometry import as_corners
from setsight.vision.reading import Reading


@dataclass(frozen=True, eq=False)
class BareTable:
    thumbnail: Thumbnail
    things: tuple[Corners, ...]
    """Where anything card-like lay all the same. The cloth is unknown there."""

    def shifted(self, shift: Array) -> Self:
        """After the camera was bumped."""
        things = tuple(as_corners(corners + shift) for corners in self.things)
        return type(self)(self.thumbnail.shifted(shift), things)

    def without_cloth(self, reading: Reading, now: Thumbnail) -> Reading:
        sure = [seen.corners for seen in reading.cards if seen.sure]
        if len(sure) == len(reading.cards) and not reading.unread:
            return reading
        change = now.since(self.thumbnail)
        # A table that was out of focus only seemed bare, and then its cards have not changed either.
        if sum(change.touches(now.region([corners])) for corners in sure) <= Cloth.DEALT_SINCE * len(sure):
            return reading
        on_cards, unknown = now.region(sure, Cloth.RIM), now.region(self.things)

        def is_cloth(corners: Corners) -> bool:
            place = now.region([corners])
            in_view = place & ~on_cards
            is_known = np.count_nonzero(in_view) >= Cloth.IN_VIEW * np.count_nonzero(place) and not unknown[place].any()
            return bool(is_known) and not change.touches(in_view) and not self._is_burnt(in_view)

        cards = tuple(seen for seen in reading.cards if seen.sure or not is_cloth(seen.corners))
        unread = {corners: why for corners, why in reading.why_unread.items() if not is_cloth(corners)}
        return replace(reading, cards=cards, unread=tuple(unread), unread_doubts=tuple(unread.values()))

    def _is_burnt(self, region: Array) -> bool:
        """Glare looks the same with a card under it."""
        return bool((self.thumbnail.pixels[region].min(axis=1) >= Cloth.BURNT).any())
