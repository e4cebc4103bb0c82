"""Plays an unruly simulated game through the loop, and scores the rulings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from setsight import find_sets
from setsight.arrays import Corners
from setsight.config.settings import TableSettings
from setsight.game import Card
from setsight.match.loop import Loop, Taken
from setsight.sim.faults import GameWithFaults
from setsight.sim.game import FPS, Shot
from setsight.sources.frame import Frame
from setsight.table.rulings import Ruling, Tally
from setsight.table.session import Session
from setsight.vision.reader import Read

MISTAKES = ("missed", "wrong_verdicts", "verdicts_on_nothing", "wrong_decks", "false_game_overs", "missed_game_overs")


class Score:
    """A verdict counts if it comes before the next claim is complete."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter(dict.fromkeys(("claims", "wrong_claims", "right_verdicts", *MISTAKES), 0))
        self.mistakes: list[tuple[int, str]] = []
        self._open: tuple[int, frozenset[Card]] | None = None

    def claim(self, frame: int, cards: frozenset[Card]) -> None:
        self.end()
        self._open = (frame, cards)
        self.counts.update(claims=1, wrong_claims=not find_sets(cards))

    def verdict(self, frame: int, ruling: Ruling) -> None:
        if self._open is None:
            self._fault(frame, "verdicts_on_nothing")
        elif ruling.names == self._open[1] and ruling.valid == bool(find_sets(self._open[1])):
            self.counts["right_verdicts"] += 1
            self._open = None
        else:
            self._fault(frame, "wrong_verdicts")

    def count(self, frame: int, tally: Tally, deck: int, over: bool, sets: int, joined_late: bool) -> None:
        """Check the tally between turns."""
        if tally.deck not in (None, deck) or (joined_late and tally.from_start):
            self._fault(frame, "wrong_decks")
        if tally.over and not over:
            self._fault(frame, "false_game_overs")
        if not joined_late:
            self.counts.update(turns=1, decks_known=tally.deck == deck, sets_counted_right=len(tally.sets) == sets)
            self.counts.update(game_overs=over)
            if over and not tally.over:
                self._fault(frame, "missed_game_overs")

    def end(self) -> None:
        if self._open:
            self._fault(self._open[0], "missed")
        self._open = None

    def _fault(self, frame: int, name: str) -> None:
        self.counts[name] += 1
        self.mistakes.append((frame, name))


class Table:
    """A source that plays a game, and tells the score what really happened."""

    def __init__(self, game: GameWithFaults, shots: Iterable[Shot], session: Session, score: Score) -> None:
        self._game, self._shots, self._session, self._score = game, shots, session, score

    def frames(self) -> Iterator[Frame]:
        game, thought, claims, late_in = self._game, None, None, None
        for number, shot in enumerate(self._shots):
            if claims is None:
                claims, late_in = len(game.claims), game.happenings["table swept"] if shot.layout else None
            if thought and not game.thinking:
                over = not (thought.deck or find_sets(thought.layout.values()))
                late = late_in == game.happenings["table swept"]
                self._score.count(number, self._session.state.tally, thought.deck, over, game.sets_taken, late)
            for cards in game.claims[claims:]:
                self._score.claim(number, cards)
            thought, claims = shot if game.thinking else None, len(game.claims)
            self._score.counts["frames"] += 1
            yield Frame(shot.picture, number, number / FPS)

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        pass


def play(game: GameWithFaults, shots: Iterable[Shot], read: Read) -> Score:
    session, score = Session(), Score()
    for event in Loop(Table(game, shots, session, score), read, TableSettings(), session).run():
        if isinstance(event, Taken):
            score.verdict(event.frame, event.ruling)
    score.end()
    return score


def summary(counts: Counter[str]) -> str:
    figures = ", ".join(f"{int(count)} {name.replace('_', ' ')}" for name, count in counts.items())
    return f"{counts['right_verdicts'] / max(1, counts['claims']):.2%} of the verdicts given: {figures}"
