"""Tells the referee what a settled table shows, and above all whether a card that is missing has really gone."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from setsight.arrays import Array, Corners
from setsight.game import Card
from setsight.table.aim import Area
from setsight.table.board import Place
from setsight.table.motion.thumbnail import Thumbnail
from setsight.table.rulings import Sight
from setsight.table.tracking.camera_shift import camera_shift
from setsight.table.tracking.occlusion import find_intrusion
from setsight.table.watcher import Settled
from setsight.vision.geometry import same_place
from setsight.vision.reading import SeenCard

# In card coordinates: anything whose centre is this near may be what shows of the card.
_ON_THE_CARD = 1.1
_UNMOVED = 0.1
# An unsure card that is this unlike the one that lay there, and read this well, is another card.
_OTHER_ATTRIBUTES, _OTHER_CONFIDENCE = 2, 0.5
_FEW_CARDS = 3
# A deal changes neither the exposure by this factor, nor this share of the table around the cards.
_RELIT, _NEW_SCENE = 3, 0.5
# In grey levels: cards that are this much lighter than the table show through any blur.
_STANDING_OUT = 20


@dataclass(frozen=True)
class _Trace:
    """Where a card lay when it was last read surely, and how the table looked then."""

    seen: SeenCard
    thumbnail: Thumbnail


class Witness:
    def __init__(self, play_area: Area) -> None:
        self._area = play_area
        self._traces: dict[Card, _Trace] = {}
        self._interrupted = False
        self._bare: Settled | None = None
        self.places: dict[Card, Place] = {}
        """Where each card last lay."""

    def interrupt(self) -> None:
        """The picture was lost."""
        self._interrupted = True

    def sight(self, table: Settled, expected: Collection[Card]) -> Sight:
        """`expected` is the layout as the referee knows it."""
        board, thumbnail = table.board, table.thumbnail
        comparable = (card for card, old in self._traces.items() if old.thumbnail.full_size == thumbnail.full_size)
        self._traces = {card: self._traces[card] for card in comparable if card in expected}
        self.places |= {seen.card: place for seen, place in zip(board.cards, board.places, strict=True) if seen.sure}
        in_view = {seen.card: seen for seen in table.everything.cards if seen.sure}
        sure = {seen.card: in_view.get(seen.card, seen) for seen in board.cards if seen.sure}
        shift = camera_shift((old.seen for old in self._traces.values()), sure.values())
        missing = [old for card, old in self._traces.items() if card not in sure]
        if shift is not None:
            missing = [replace(old, seen=_shifted(old.seen, shift)) for old in missing]
        # A card that lies where it lay is in play, even if a gap or a bump has cut it off from the layout.
        for old in missing:
            if (seen := in_view.get(old.seen.card)) and same_place([old.seen.corners], [seen.corners]).any():
                sure[seen.card] = seen
        hidden = [old for old in missing if old.seen.card not in sure and self._may_remain(old, table, shift is None)]

        self._traces = {card: _Trace(seen, thumbnail) for card, seen in sure.items()}
        self._traces |= {old.seen.card: old if shift is None else replace(old, thumbnail=thumbnail) for old in hidden}
        doubtful = [seen.corners for seen in board.cards if not seen.sure] + list(board.reading.unread)
        explained = np.any(same_place([old.seen.corners for old in hidden], doubtful, _ON_THE_CARD), axis=0)
        interrupted, self._interrupted = self._interrupted, False
        names = frozenset(old.seen.card for old in hidden)
        doubts = len(doubtful) - int(explained.sum())
        bare, self._bare = self._bare, table if len(board.quads) <= _FEW_CARDS else None
        bumped = shift is not None or (bare is not None and not expected and _is_new_view(bare, table))
        return Sight(tuple(sure.values()), table.time, table.touched, names, doubts, bumped, interrupted)

    def _may_remain(self, old: _Trace, table: Settled, same_view: bool) -> bool:
        everything, place = table.everything, old.seen.corners
        others = [seen.corners for seen in everything.cards if _is_another_card(seen, old.seen)]
        if same_place([place], others).any():
            return False
        doubtful = [seen.corners for seen in everything.cards if not seen.sure] + list(everything.unread)
        if same_place([place], doubtful, _ON_THE_CARD).any():
            return True
        if not same_view:
            return not self._in_view(place, table.thumbnail)
        if not table.thumbnail.since(old.thumbnail).touches(table.thumbnail.region([place])):
            return True
        return self._is_covered(old, table)

    def _is_covered(self, old: _Trace, table: Settled) -> bool:
        """Cards that have not moved count as table: where they lie close, a hand shows on nothing else."""
        before = {card: trace.seen.corners for card, trace in self._traces.items()}
        now = {seen.card: seen.corners for seen in table.everything.cards}
        unmoved = {card for card in now.keys() & before if same_place([before[card]], [now[card]], _UNMOVED).any()}
        vacated, laid = ([at for card, at in places.items() if card not in unmoved] for places in (before, now))
        cover = find_intrusion(table.thumbnail, old.thumbnail, vacated, [old.seen.corners], laid, wary=True)
        return cover is not None and cover.covers_a_card

    def _in_view(self, corners: Corners, thumbnail: Thumbnail) -> bool:
        points = np.array(corners) / thumbnail.full_size
        centre = points.mean(axis=0)
        return bool(
            ((points >= 0) & (points <= 1)).all() and ((self._area[:2] <= centre) & (centre <= self._area[2:])).all()
        )


def _is_new_view(bare: Settled, table: Settled) -> bool:
    """Whether a table that seemed all but bare was only dark, blurred or seen from elsewhere."""
    before, now = bare.thumbnail, table.thumbnail
    if before.full_size != now.full_size or camera_shift(bare.board.cards, table.board.cards) is not None:
        return True
    change, cloth = now.since(before), ~now.region([*bare.board.quads, *table.board.quads])
    if np.abs(np.log(change.gains)).max() > np.log(_RELIT) or (change.mask & cloth).sum() > _NEW_SCENE * cloth.sum():
        return True
    dealt = now.region(table.board.quads) & ~now.region(bare.board.quads)
    if not (dealt.any() and cloth.any()):
        return False
    lighter_before, lighter = (view.pixels[dealt].mean() - view.pixels[cloth].mean() for view in (before, now))
    return bool(lighter > _STANDING_OUT and 3 * lighter_before > lighter)


def _is_another_card(seen: SeenCard, old: SeenCard) -> bool:
    unlike = np.count_nonzero(np.subtract(seen.card.digits, old.card.digits))
    return seen.sure or bool(unlike >= _OTHER_ATTRIBUTES and seen.confidence >= _OTHER_CONFIDENCE)


def _shifted(seen: SeenCard, shift: Array) -> SeenCard:
    return replace(seen, corners=tuple((x, y) for x, y in (seen.corners + shift).tolist()))
