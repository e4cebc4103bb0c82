"""What there is to say of one game afterwards, and of all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from setsight.game import ATTRIBUTES, Card, find_sets
from setsight.game.players import OPPONENT
from setsight.match.dates import UNKNOWN_DATE
from setsight.match.opponent import kind_of
from setsight.match.record import GameRecord, Layout, Step, cards_of
from setsight.table.scoreboard import Claim, Scoreboard

KINDS = range(1, len(ATTRIBUTES) + 1)


@dataclass(frozen=True)
class Summary:
    """As much of a game as the history needs."""

    started: datetime
    rules: str
    opponent: str | None
    over: bool
    sets: int
    scores: dict[str, int]
    winners: list[str]
    best_seconds: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        started = None if self.started == UNKNOWN_DATE else self.started.isoformat(timespec="seconds")
        return {**vars(self), "started": started}

    def without_secrets(self) -> Self:
        """As a game on the table is listed, if its scores are hidden or its end has yet to be announced."""
        return replace(self, over=False, scores={}, winners=[], best_seconds={})


@dataclass
class Standing:
    name: str
    games: int = 0
    wins: int = 0
    times: list[float] = field(default_factory=list)

    @property
    def best_seconds(self) -> float | None:
        return min(self.times, default=None)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "games": self.games, "wins": self.wins, "best_seconds": self.best_seconds}


def summarise(record: GameRecord) -> Summary:
    board, sets = record.scoreboard, [claim for claim in record.claims if claim.valid]
    best: dict[str, float] = {}
    for claim in sets:
        # A time of zero is that of a set seen while the cards were still being dealt.
        if claim.player and claim.player != OPPONENT and claim.seconds:
            best[claim.player] = min(claim.seconds, best.get(claim.player, claim.seconds))
    opponent = None if record.setup.opponent == "none" else record.setup.opponent
    winners = board.winners if record.over else []
    return Summary(record.started, record.setup.rules, opponent, record.over, len(sets), board.scores, winners, best)


def standings(summaries: Iterable[Summary]) -> list[Standing]:
    """Most wins first. Names that differ only in their capitals are one player's."""
    players: dict[str, Standing] = {}
    for game in summaries:
        for name in game.scores:
            standing = players.setdefault(name.casefold(), Standing(name))
            standing.games += game.over
            standing.wins += name in game.winners and len(game.scores) > 1
            standing.times += [game.best_seconds[name]] if name in game.best_seconds else []
    return sorted(players.values(), key=lambda standing: (-standing.wins, standing.name))


def recap(record: GameRecord) -> dict[str, Any]:
    """Of a game in progress it names no set that still lies on the table."""

    def labels(cards: Iterable[Card]) -> list[str]:
        return [str(record.words.label(card)) for card in cards]

    steps = [*record.steps, Step(record.layout)] if record.over and record.layout else record.steps
    unseen = _unseen(steps, record.layout)
    described, so_far = [], list[Claim]()
    for step, missed in zip(steps, unseen, strict=True):
        claim, so_far = step.claim, [*so_far, step.claim] if step.claim else so_far
        described.append(
            {
                "cards": [{"label": labels([card])[0], "row": row, "column": at} for card, row, at in step.layout],
                "taken": labels(claim.cards) if claim else None,
                "valid": claim.valid if claim else None,
                "player": claim.player if claim else None,
                "seconds": claim.seconds if claim else None,
                "unseen": list(map(labels, missed)),
                "scores": Scoreboard(record.setup, tuple(so_far)).scores,
            }
        )
    kinds = _kinds(record, [cards for missed in unseen for cards in missed])
    return {**summarise(record).to_dict(), "from_start": record.from_start, "steps": described, "kinds": kinds}


def _unseen(steps: Sequence[Step], present: Layout) -> list[list[tuple[Card, ...]]]:
    """For each step, the sets that nobody took and that lay there for the last time."""
    following = [cards_of(step.layout) for step in steps[1:]] + [cards_of(present)]
    unseen = []
    for step, later in zip(steps, following, strict=False):
        cards, taken = [laid.card for laid in step.layout], set(step.claim.cards if step.claim else ())
        sets = [tuple(cards[position] for position in members) for members in find_sets(cards)]
        unseen.append([one for one in sets if set(one) != taken and not set(one) <= later])
    return unseen


def _kinds(record: GameRecord, unseen: list[tuple[Card, ...]]) -> list[dict[str, Any]]:
    """By the number of attributes that differ. A player has missed every set that they did not take."""
    sets = [claim for claim in record.claims if claim.valid]
    found, left = Counter((kind_of(claim.cards), claim.player) for claim in sets), Counter(map(kind_of, unseen))
    taken, names = Counter(kind_of(claim.cards) for claim in sets), record.setup.names
    return [
        {
            "differing": kind,
            "taken": taken[kind],
            "unseen": left[kind],
            "found": {name: found[kind, name] for name in names},
            "missed": {name: taken[kind] + left[kind] - found[kind, name] for name in names},
        }
        for kind in KINDS
    ]
