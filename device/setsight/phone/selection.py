"""Which cards the app has selected, learned from what the player's own taps change."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from setsight.game import Card
from setsight.phone.board import Board, Place, Sighting
from setsight.phone.looks import change, oddness

# Out of 255.
_FAINTEST = 5
# Once an app's selection has been seen, a change below this share of it is noise.
_SHARE_OF_USUAL = 0.25


@dataclass(frozen=True)
class Mark:
    """A card that has been tapped."""

    seen: Sighting
    """Just before its last tap."""
    plain: tuple[Sighting, ...]
    """How it has looked when it was not selected. A suspect has no such look."""
    selected: bool = False
    hovered: bool = False
    """A web page marks what was touched last. Such a card may look selected although it has been let go."""

    @property
    def card(self) -> Card:
        return self.seen.place.card


@dataclass(frozen=True)
class Selection:
    """A tapped card is selected while it looks different from before, in whatever way."""

    marks: tuple[Mark, ...] = ()
    """The card that was tapped last comes last."""
    suspects: tuple[Sighting, ...] = ()
    """Cards that may be selected, but were never seen plain. A tap tells: a selected card is the odd one out."""
    usual: float = math.inf
    """The least that a selection has changed a card."""

    @property
    def cards(self) -> list[Card]:
        return [mark.card for mark in self.marks if mark.selected]

    def mark_of(self, card: Card) -> Mark | None:
        return next((mark for mark in self.marks if mark.card == card), None)

    def tapping(self, seen: Sighting, plain: Iterable[Sighting] = (), letting_go: bool = False) -> "Selection":
        old = self.mark_of(seen.place.card)
        others = (replace(mark, hovered=False) for mark in self.marks if mark is not old)
        return replace(self, marks=(*others, Mark(seen, old.plain if old else tuple(plain), hovered=letting_go)))

    def seeing(self, board: Board) -> "Selection":
        marks, suspects = [], self.suspects
        for mark in self.marks:
            place = mark.seen.on(board)
            if mark.hovered or place is None:
                marks.append(mark)
            elif mark.plain:
                marks.append(replace(mark, selected=all(self.differs(plain, board) for plain in mark.plain)))
            elif self.differs(mark.seen, board):
                suspects = tuple(other for other in suspects if other.place.card != mark.card)
                now = board.at(place)
                if not now or now.highlighted or oddness(Sighting(board, place)) >= oddness(mark.seen):
                    marks.append(Mark(mark.seen, (mark.seen,), selected=True))
        return replace(self, marks=tuple(marks), suspects=suspects)

    def differs(self, before: Sighting, board: Board) -> bool:
        least = _FAINTEST if self.usual == math.inf else max(_FAINTEST, _SHARE_OF_USUAL * self.usual)
        return change(before, board, [before.on(board) or before.place, *self.places_on(board)]) > least

    def places_on(self, board: Board) -> list[Place]:
        return [place for mark in self.marks if (place := mark.seen.on(board))]

    def learning(self, board: Board) -> "Selection":
        """From a selected card that the finger has left."""
        first = next((mark for mark in self.marks[:-1] if mark.selected and mark.seen.on(board)), None)
        if not first:
            return self
        return replace(self, usual=min(self.usual, change(first.seen, board, self.places_on(board))))

    def suspecting(self, board: Board, places: Iterable[Place]) -> "Selection":
        """The oddest is tried first, so that no third card joins two. Each is listed twice, in case a tap is lost."""
        suspects = sorted((Sighting(board, place) for place in places), key=oddness, reverse=True)
        return replace(self, suspects=(*self.suspects, *(seen for seen in suspects for _ in range(2))))

    def keeping(self, cards: Collection[Card]) -> "Selection":
        return replace(self, marks=tuple(mark for mark in self.marks if mark.card in cards))

    def without_the_last(self) -> "Selection":
        """Whether the card that was tapped last is really free shows once another has been tapped."""
        return replace(self, marks=(*self.marks[:-1], replace(self.marks[-1], selected=False, hovered=True)))
