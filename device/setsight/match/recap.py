"""What there is to say of one game afterwards, and of all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self, TypedDict, cast

from setsight.game import ATTRIBUTES, Card, find_sets
from setsight.game.players import OPPONENT
from setsight.match.opponent import kind_of
from setsight.table.game import UNKNOWN_DATE, Game, Layout, Step, cards_of

KINDS = range(1, len(ATTRIBUTES) + 1)


class SummaryDict(TypedDict):
    started: str | None
    rules: str
    opponent: str | None
    over: bool
    sets: int
    scores: dict[str, int]
    winners: list[str]
    best_seconds: dict[str, float]
    questions: int | None


class RecapCard(TypedDict):
    label: str
    row: int | None
    column: int | None


class RecapStep(TypedDict):
    cards: list[RecapCard]
    taken: list[str] | None
    valid: bool | None
    player: str | None
    seconds: float | None
    unseen: list[list[str]]
    scores: dict[str, int]


class RecapKind(TypedDict):
    differing: int
    taken: int
    unseen: int
    found: dict[str, int]
    missed: dict[str, int]


class Recap(SummaryDict):
    from_start: bool
    steps: list[RecapStep]
    kinds: list[RecapKind]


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
    questions: int | None = None
    """None in a file of format 1, which did not count them."""

    def to_dict(self) -> SummaryDict:
        started = None if self.started == UNKNOWN_DATE else self.started.isoformat(timespec="seconds")
        return cast(SummaryDict, {**vars(self), "started": started})

    def without_secrets(self) -> Self:
        """As a game on the table is listed, if its scores are hidden or its end has yet to be announced."""
        return replace(self, over=False, scores={}, winners=[], best_seconds={})


@dataclass
class Standing:
    name: str
    games: int = 0
    wins: int = 0
    best_seconds: float | None = None


def summarise(game: Game) -> Summary:
    best: dict[str, float] = {}
    for claim in game.claims:
        # A time of zero is that of a set seen while the cards were still being dealt.
        if claim.valid and claim.seconds and (name := game.name_of(claim)) and name != OPPONENT:
            best[name] = min(claim.seconds, best.get(name, claim.seconds))
    rules, opponent = game.setup.rules, None if game.setup.opponent == "none" else game.setup.opponent
    sets, winners = len(game.tally.sets), game.winners if game.over else []
    return Summary(game.started, rules, opponent, game.over, sets, game.scores, winners, best, len(game.questions))


def standings(summaries: Iterable[Summary]) -> list[Standing]:
    """Most wins first. Names that differ only in their capitals are one player's."""
    players: dict[str, Standing] = {}
    for game in summaries:
        for name in game.scores:
            standing = players.setdefault(name.casefold(), Standing(name))
            standing.games += game.over
            standing.wins += name in game.winners and len(game.scores) > 1
            if seconds := game.best_seconds.get(name):
                standing.best_seconds = min(seconds, standing.best_seconds or seconds)
    return sorted(players.values(), key=lambda standing: (-standing.wins, standing.name))


def recap(game: Game) -> Recap:
    """Of a game in progress it names no set that still lies on the table."""

    def labels(cards: Iterable[Card]) -> list[str]:
        return [str(game.words.label(card)) for card in cards]

    steps = (*game.steps, Step(game.layout)) if game.over and game.layout else game.steps
    unseen, described = _unseen(steps, game.layout), list[RecapStep]()
    for at, (layout, claim) in enumerate(steps):
        described.append(
            {
                "cards": [{"label": labels([card])[0], "row": row, "column": column} for card, row, column in layout],
                "taken": labels(claim.likely_cards) if claim else None,
                "valid": claim.valid if claim else None,
                "player": game.name_of(claim) if claim else None,
                "seconds": claim.seconds if claim else None,
                "unseen": list(map(labels, unseen[at])),
                "scores": replace(game, steps=steps[: at + 1]).scores,
            }
        )
    kinds = _kinds(game, [cards for missed in unseen for cards in missed])
    return {**summarise(game).to_dict(), "from_start": game.from_start, "steps": described, "kinds": kinds}


def _unseen(steps: Sequence[Step], present: Layout) -> list[list[tuple[Card, ...]]]:
    """For each step, the sets that nobody took and that lay there for the last time."""
    following = [cards_of(step.layout) for step in steps[1:]] + [cards_of(present)]
    unseen = []
    for step, later in zip(steps, following, strict=False):
        cards, taken = [laid.card for laid in step.layout], set(step.claim.likely_cards if step.claim else ())
        sets = [tuple(cards[position] for position in members) for members in find_sets(cards)]
        unseen.append([one for one in sets if set(one) != taken and not set(one) <= later])
    return unseen


def _kinds(game: Game, unseen: list[tuple[Card, ...]]) -> list[RecapKind]:
    """By the number of attributes that differ. A player has missed every set that they did not take."""
    sets = [claim for claim in game.claims if claim.valid and find_sets(claim.likely_cards)]
    found = Counter((kind_of(claim.likely_cards), game.name_of(claim)) for claim in sets)
    taken, left = Counter(kind_of(claim.likely_cards) for claim in sets), Counter(map(kind_of, unseen))
    return [
        {
            "differing": kind,
            "taken": taken[kind],
            "unseen": left[kind],
            "found": {name: found[kind, name] for name in game.scores},
            "missed": {name: taken[kind] + left[kind] - found[kind, name] for name in game.scores},
        }
        for kind in KINDS
    ]
