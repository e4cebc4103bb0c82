"""A game is an append-only log of events, and all else about it is computed from them.

The events' names and fields are the stored format.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, reduce
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from setsight.config.settings import Setup
from setsight.game import Card
from setsight.game.words import Words
from setsight.table.game import Claim, Game, Laid, Layout, Step, cards_of


class Event(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def applied_to(self, game: Game) -> Game:
        return game


class Dated(Event):
    started: datetime

    def applied_to(self, game: Game) -> Game:
        return replace(game, started=self.started)


class SetUp(Event):
    setup: Setup
    players: tuple[int, ...]
    words: Words
    launched_with: Setup | None
    """What the options and the settings said when setsight started."""

    def applied_to(self, game: Game) -> Game:
        names = {**game.names, **dict(zip(self.players, self.setup.names, strict=True))}
        return replace(game, setup=self.setup, players=self.players, names=names, words=self.words)


class Dealt(Event):
    """How the table lies now. A question whose cards have come back needs no answer."""

    layout: Layout
    deck: int | None = None
    from_start: bool = False
    played_out: bool = False

    def applied_to(self, game: Game) -> Game:
        return replace(game, steps=_without_questions_on(cards_of(self.layout), game), **dict(self))


class Stuck(Event):
    """More cards are dealt onto a whole layout."""

    def applied_to(self, game: Game) -> Game:
        return replace(game, steps=(*game.steps, Step(game.layout)))


class Claimed(Event):
    """A ruling, a question, or a set that a person adds. It settles any question on some of its cards."""

    claim: Claim
    before: int | None = None
    """The id of a claim that was made after it."""

    def applied_to(self, game: Game) -> Game:
        claim, steps = self.claim, _without_questions_on(frozenset(self.claim.cards), game)
        at = next((at for at, step in enumerate(steps) if step.claim and step.claim.id == self.before), len(steps))
        lay = steps[at].layout if at < len(steps) else game.layout
        step = Step((*lay, *(Laid(card) for card in claim.cards if card not in cards_of(lay))), claim)
        left = tuple(laid for laid in game.layout if claim.valid is False or laid.card not in claim.cards)
        return replace(game, steps=(*steps[:at], step, *steps[at:]), layout=left)


class Changed(Event):
    """A claim is credited, overruled or answered. With nothing in its place, it is removed."""

    id: int
    claim: Claim | None

    def applied_to(self, game: Game) -> Game:
        steps = []
        for step in game.steps:
            if not (step.claim and step.claim.id == self.id):
                steps.append(step)
            elif self.claim:
                steps.append(Step(step.layout, self.claim))
        won = self.claim.cards if self.claim and self.claim.valid else ()
        return replace(game, steps=tuple(steps), layout=tuple(laid for laid in game.layout if laid.card not in won))


class Corrected(Event):
    """A person names a card. It replaces what was said before of the card that reads so."""

    card: Card
    read_as: Card | None

    def applied_to(self, game: Game) -> Game:
        others = {card: read_as for card, read_as in game.corrections.items() if not read_as or read_as != self.read_as}
        return replace(game, corrections={**others, self.card: self.read_as})


class Ended(Event):
    how: Literal["stopped", "left"]

    def applied_to(self, game: Game) -> Game:
        return replace(game, ended=self.how)


class Undone(Event):
    position: int


class Redone(Event):
    position: int


@dataclass(frozen=True)
class Log:
    events: tuple[Event, ...]
    game: Game
    """As the events leave it."""

    @classmethod
    def of(cls, key: str, events: Iterable[Event] = ()) -> Self:
        events = tuple(events)
        undone = {event.position: isinstance(event, Undone) for event in events if isinstance(event, Undone | Redone)}
        standing = (event for position, event in enumerate(events) if not undone.get(position))
        return cls(events, _after(Game(key), standing))

    def plus(self, *events: Event) -> Self:
        """Only an undo or a redo needs the whole game to be replayed."""
        if any(isinstance(event, Undone | Redone) for event in events):
            return self.of(self.key, (*self.events, *events))
        return type(self)((*self.events, *events), _after(self.game, events))

    @property
    def key(self) -> str:
        return self.game.key

    @cached_property
    def undo_and_redo(self) -> tuple[int | None, int | None]:
        """The positions of the events that they would act on. Rulings and edits can be undone."""
        done: list[int] = []
        undone: list[int] = []
        for position, event in enumerate(self.events):
            match event:
                case Undone():
                    undone.append(done.pop())
                case Redone():
                    done.append(undone.pop())
                case Claimed(claim=Claim(valid=bool())) | Changed() | Ended(how="stopped"):
                    done, undone = [*done, position], []
        return (done[-1] if done else None, undone[-1] if undone else None)

    @property
    def is_played(self) -> bool:
        """Whether there is anything in it to store."""
        corrected = not self.game.ended and cards_of(self.game.layout) & self.game.corrections.keys()
        return bool(corrected) or any(isinstance(event, Claimed) for event in self.events)


def _after(game: Game, events: Iterable[Event]) -> Game:
    return reduce(lambda game, event: event.applied_to(game), events, game)


def _without_questions_on(cards: frozenset[Card], game: Game) -> tuple[Step, ...]:
    settled = [claim for claim in game.claims if claim.valid is None and cards.issuperset(claim.cards)]
    return tuple(step for step in game.steps if step.claim not in settled)
