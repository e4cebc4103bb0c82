"""Who has taken what, as the displays show it. The `match` package keeps it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from setsight.config.settings import Setup
from setsight.game import Card, is_set
from setsight.game.words import STANDARD_WORDS, Words


@dataclass(frozen=True)
class Claim:
    id: int
    """Never used twice in a game."""
    cards: tuple[Card, Card, Card]
    seconds: float | None = None
    player: str | None = None

    @property
    def valid(self) -> bool:
        return is_set(*self.cards)


@dataclass(frozen=True)
class Scoreboard:
    setup: Setup = field(default_factory=Setup)
    claims: tuple[Claim, ...] = ()
    words: Words = STANDARD_WORDS
    called: frozenset[Card] = frozenset()
    """The set that the opponent has called, and is waiting for."""
    trouble: str | None = None
    """Why the game is not being stored."""
    ended: bool = False
    """Whether the players have ended the game, whatever lies on the table."""

    @cached_property
    def scores(self) -> dict[str, int]:
        points: Counter[str | None] = Counter()
        for claim in self.claims:
            points[claim.player] += 1 if claim.valid else -self.setup.penalty
        return {name: points[name] for name in self.setup.names}

    @property
    def scoring_claims(self) -> list[Claim]:
        """Those that change someone's score."""
        return [claim for claim in self.claims if self.scores and (claim.valid or self.setup.penalty)]

    @property
    def uncredited(self) -> int:
        return sum(claim.player is None for claim in self.scoring_claims)

    @property
    def winners(self) -> list[str]:
        """Those with the best score. There are none while an uncredited claim could change that."""
        best, second, *_ = (*sorted(self.scores.values(), reverse=True), None, None)
        if self.uncredited and best is not None and second is not None and best - second <= self.uncredited:
            return []
        return [name for name, points in self.scores.items() if points == best]
