"""The cards that have left the layout since the last ruling, and whether they amount to a claim.

Three cards that go missing by accident are a set once in 79 times. So "a set" needs little evidence, and "not a set"
needs every other explanation ruled out.
"""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

from setsight.game import Card, is_set, third_card
from setsight.game.card import differences
from setsight.table.thresholds import Judging
from setsight.vision.reading import SeenCard

Cards = Mapping[Card, SeenCard]


@dataclass(frozen=True)
class Turn:
    missing: Cards = field(default_factory=dict)
    began: float = 0
    """When the first of them was reached for."""
    replaced: Cards = field(default_factory=dict)
    """Gone with no ruling from a layout that is whole again. They can still make a set, but no wrong claim."""
    suspect: frozenset[Card] = frozenset()
    """Cards that may have been misread, or that vanished while the view was poor."""

    def after(self, gone: Cards, arrived: Collection[Card], touched: float) -> Self:
        still_missing = without(self.missing, arrived)
        return type(self)(
            {**still_missing, **gone},
            touched if gone and not still_missing else self.began,
            without(self.replaced, arrived),
            self.suspect.difference(arrived),
        )

    def suspecting(self, cards: Collection[Card]) -> Self:
        return replace(self, suspect=self.suspect.union(cards))

    def sets_taken(self, latest: Set[Card], refilled: bool, settled: bool, glimpsed: Cards) -> list[Cards]:
        """A handful that is swept up may hold a set by chance, so its three must have gone together, or alone."""
        missing = self.missing
        spare = {**glimpsed, **(self.replaced if len(missing) + len(self.replaced) == 3 else {})}
        if (len(missing) <= 6 or refilled) and (sets := _as_sets(missing or (glimpsed if settled else {}), spare)):
            return sets
        together = {card: seen for card, seen in missing.items() if card in latest}
        if len(together) == 3 and is_set(*together) and len(missing) < 6:
            return [together]
        # Once play has gone on, one or two may be left over from a set whose other cards were never seen.
        odd = combinations(missing, len(missing) % 3) if refilled else ()
        ways = [sets for left in odd if (sets := _as_sets(without(missing, left), {}))]
        return ways[0] if len(ways) == 1 else []

    @property
    def is_wrong_claim(self) -> bool:
        if len(self.missing) != 3 or is_set(*self.missing) or not self.suspect.isdisjoint(self.missing):
            return False
        first, second, third = self.missing
        near_miss = len(differences(third_card(first, second), third)) == 1
        return not near_miss or min(seen.confidence for seen in self.missing.values()) >= Judging.SURE_ENOUGH_TO_ACCUSE

    def ruled(self, cards: Cards) -> Self:
        return replace(self, missing=without(self.missing, cards), replaced={})

    def given_up(self, arrived: Collection[Card]) -> Self:
        """What is still missing must not be blamed on the next player. A card much like it may be the same one."""
        missing = self.missing
        reread = [new for old in missing for new in arrived if len(missing) < 3 and len(differences(old, new)) == 1]
        replaced = {**self.replaced, **missing} if len(self.replaced) + len(missing) < 3 else missing
        return replace(self, missing={}, replaced=replaced).suspecting(reread)


def _as_sets(cards: Cards, spare: Cards) -> list[Cards] | None:
    """Whole sets that use up these cards, and any of the `spare` ones. None if there is no such way."""
    if not cards:
        return []
    pool, first = {**spare, **cards}, next(iter(cards))
    for second in pool:
        if second != first and (third := third_card(first, second)) in pool:
            one = {card: seen for card, seen in pool.items() if card in (first, second, third)}
            if (rest := _as_sets(without(cards, one), without(spare, one))) is not None:
                return [one, *rest]
    return None


def without(cards: Cards, others: Collection[Card]) -> Cards:
    return {card: seen for card, seen in cards.items() if card not in others}
