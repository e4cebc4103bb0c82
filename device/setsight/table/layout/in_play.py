"""Tells the main layout from what else lies on a table: the players' won cards, the box, a stray card."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from setsight.arrays import Array, Corners
from setsight.config.settings import TableSettings
from setsight.game import Card, find_sets
from setsight.table.aim import Area
from setsight.table.board import Board, is_whole_deal
from setsight.table.layout.grid import assign_places, lie_upright, place_cards
from setsight.table.thresholds import InPlay
from setsight.vision.geometry import CARD_ASPECT, area, axes, contains, nearest_first, offsets, same_place, stack
from setsight.vision.order import reading_order
from setsight.vision.reading import Reading, SeenCard


@dataclass(frozen=True)
class LayoutPrior:
    """What the game so far tells about the table."""

    last_deal: tuple[Corners, ...] = ()
    """Where the cards lay when the layout was last complete."""
    played: frozenset[Card] | None = None
    """Cards that have been in play, or lay aside from the start. Apart from the layout, they are someone's winnings."""


_UNKNOWN = LayoutPrior()


def lay_out(reading: Reading, settings: TableSettings, prior: LayoutPrior = _UNKNOWN) -> Board:
    """The board of the cards in play."""
    last_deal = prior.last_deal

    def in_area(corners: Corners) -> bool:
        return is_in_area(np.mean(corners, axis=0), (reading.width, reading.height), settings.area)

    cards = [seen for seen in reading.cards if in_area(seen.corners)]
    unread = [corners for corners in reading.unread if in_area(corners)]
    if cards:
        layout = _in_play(cards, settings.full_deal, prior)
        trusted = stack([seen.corners for seen in layout if seen.sure])
        # With cards missing and nothing to say where, a stray may be one of them.
        is_known = bool(last_deal) or is_whole_deal(len(trusted), settings.full_deal)
        doubtful = [seen.corners for seen in cards if not seen.sure] + unread
        strays = _strays(doubtful, trusted, last_deal) if is_known else []
        kept = [seen for seen in cards if seen.corners not in strays]
        # A stray may have been all that joined a pile to the layout.
        cards = layout if kept == cards else _in_play(kept, settings.full_deal, prior)
        unread = _among([seen.corners for seen in cards], [one for one in unread if one not in strays], last_deal)
    cards = [cards[index] for index in reading_order(stack([seen.corners for seen in cards]))]

    quads = [*(seen.corners for seen in cards), *unread]
    sure = np.array([seen.sure for seen in cards] + [False] * len(unread), bool)
    places = assign_places(quads, sure, settings.players, last_deal)
    doubts = tuple(map(reading.why_unread.__getitem__, unread))
    in_play = Reading(reading.width, reading.height, tuple(cards), tuple(unread), unread_doubts=doubts)
    upright = lie_upright(stack(quads), settings.players)
    outside = sum(seen.sure and not in_area(seen.corners) for seen in reading.cards)
    return Board(in_play, places[: len(cards)], places[len(cards) :], upright, settings.full_deal, outside=outside)


def is_in_area(point: Array, size: tuple[int, int], play_area: Area) -> bool:
    """Where the play area meets the picture's edge, it is open."""
    left, top, right, bottom = play_area
    x, y = np.clip(point / size, 0, 1)
    return bool(left <= x <= right and top <= y <= bottom)


def _in_play(cards: list[SeenCard], full_deal: int, prior: LayoutPrior) -> list[SeenCard]:
    quads, last_deal = stack([seen.corners for seen in cards]), prior.last_deal
    gaps = _gaps(quads, quads)
    # Size only breaks a tie, as between the first card dealt and the one printed on the box.
    weights = np.array([seen.confidence for seen in cards]) * (area(quads) / area(quads).max()) ** 0.1
    joined = gaps < _joining_gap(_gaps(stack(last_deal), stack(last_deal)) if last_deal else gaps)
    groups = sorted(_groups(joined), key=lambda group: -weights[group].sum())
    known = np.any(same_place(list(last_deal), [seen.corners for seen in cards]), axis=0)
    chosen = [index for group in groups if 2 * known[group].sum() >= len(group) for index in group]
    played = prior.played
    fresh = next((group for group in groups if not _all_in_sets([cards[index] for index in group])), [])
    if len(fresh) >= max(InPlay.FEWEST_IN_NEW_LAYOUT, len(chosen) + 1):
        chosen, played = fresh, None
    elif not last_deal:
        chosen, played = groups[0], None
    elif not chosen and len(groups[0]) == full_deal:
        chosen, played = groups[0], None  # One deal in some hundreds parts into sets by chance.

    def belongs(group: list[int]) -> bool:
        if group[0] in chosen or not chosen or gaps[np.ix_(chosen, group)].min() > InPlay.ONE_PLACE_AWAY:
            return False
        if len(group) >= 3:
            spoils = is_whole_deal(len(chosen), full_deal) and len(group) % 3 != 0
            return not spoils and not _look_won([cards[index] for index in group], played)
        # With a deal to go by, a card that lies apart from it is a player's.
        return len(chosen) < full_deal and not last_deal and _lines_up(quads[chosen], quads[group])

    while joining := next(filter(belongs, groups), None):
        chosen = chosen + joining
    return [cards[index] for index in chosen]


def _among(cards: list[Corners], unread: list[Corners], last_deal: Sequence[Corners]) -> list[Corners]:
    """The unread things that lie where a card in play could."""
    if not unread:
        return []
    quads = stack(cards)
    near = np.any(_gaps(quads, stack(unread)) < _joining_gap(_gaps(quads, quads)), axis=0)
    near |= same_place(list(last_deal), unread).any(axis=0)
    return [corners for corners, kept in zip(unread, near, strict=True) if kept]


def _gaps(these: Array, those: Array) -> Array:
    """The bare table between each of these and each of those, in card lengths."""

    def to_rims(quads: Array, others: Array) -> Array:
        rims = np.concatenate([others, (others + np.roll(others, 1, axis=1)) / 2], axis=1)
        beyond = np.maximum(np.abs(offsets(rims.reshape(-1, 2), quads)) - 1, 0) / (2, 2 * CARD_ASPECT)
        return np.linalg.norm(beyond, axis=2).reshape(len(quads), len(others), 8).min(axis=2)

    return np.minimum(to_rims(these, those), to_rims(those, these).T)


def _joining_gap(gaps: Array) -> float:
    """Some families deal their cards further apart. Each card's second nearest tells, unless there are few."""
    if len(gaps) < InPlay.FEWEST_IN_NEW_LAYOUT:
        return InPlay.CLOSE
    usual = float(np.median(np.sort(gaps, axis=1)[:, 2]))
    return float(np.clip(1.5 * usual + 0.1, InPlay.CLOSE, InPlay.ONE_PLACE_AWAY))


def _groups(joined: Array) -> list[list[int]]:
    reach = joined
    while not np.array_equal(further := reach @ reach, reach):
        reach = further
    return [np.flatnonzero(row).tolist() for row in np.unique(reach, axis=0)]


def _look_won(cards: list[SeenCard], played: frozenset[Card] | None) -> bool:
    """Won cards lie in a heap, or have been in play. Where the game so far is unknown, they lie in sets."""
    quads = stack([seen.corners for seen in cards])
    if contains(quads, quads.reshape(-1, 2), 0.85).sum() >= len(cards) - 1:
        return True
    if played is not None:
        return 2 * sum(seen.card in played for seen in cards) > len(cards)
    return len(_in_sets(cards)) >= 0.75 * len(cards)


def _in_sets(cards: list[SeenCard]) -> set[int]:
    return {position for members in find_sets(cards) for position in members}


def _all_in_sets(cards: list[SeenCard]) -> bool:
    """Whether they may be whole sets laid side by side. Each attribute then sums to a multiple of 3."""
    sums = np.sum([seen.card.digits for seen in cards], axis=0)
    return len(cards) % 3 == 0 and not (sums % 3).any() and len(_in_sets(cards)) == len(cards)


def _lines_up(layout: Array, others: Array) -> bool:
    """Whether the others continue the layout's grid, where it has one."""
    before = place_cards(layout)
    if before[0].row is None:
        return True
    after = place_cards(np.concatenate([layout, others]))
    lengths = axes(np.concatenate([layout, others]))[0] @ (1, 1j)
    cosines = np.abs(np.cos(np.angle(lengths[len(layout) :, None] / lengths[: len(layout)])))
    shared = [
        any(new.row == old.row or new.column == old.column for old in after[: len(layout)])
        for new in after[len(layout) :]
    ]
    return (
        after[0].row is not None
        and all(shared)
        and bool((np.median(cosines, axis=1) > InPlay.COSINE_OF_PARALLEL).all())
    )


def _strays(doubtful: list[Corners], cards: Array, last_deal: Sequence[Corners]) -> list[Corners]:
    """Spots in the cloth: they lie askew of a tidy layout's `cards`, where none was dealt."""
    if not doubtful or len(cards) < 3 or _lies_like(cards, cards, rank=1).mean() < InPlay.TIDY_SHARE:
        return []
    fits = _lies_like(stack(doubtful), cards) | same_place(last_deal, doubtful, InPlay.DEALT_THERE).any(axis=0)
    return list(compress(doubtful, ~fits))


def _lies_like(quads: Array, cards: Array, rank: int = 0) -> Array:
    """Whether each quad has the sides of its nearest card (`rank` 0) or its second nearest, in length and direction."""
    nearest = nearest_first(quads, cards)[:, rank]
    ratios = (np.array(axes(quads)) @ (1, 1j)) / (np.array(axes(cards[nearest])) @ (1, 1j))
    return np.minimum(np.abs(ratios - 1), np.abs(ratios + 1)).max(axis=0) < InPlay.UNLIKE
