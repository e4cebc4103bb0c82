"""Plays a simulated game through the loop, and scores what is shown after each frame."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from setsight import find_sets
from setsight.arrays import Corners
from setsight.config.settings import TableSettings
from setsight.match.loop import Loop
from setsight.sim.game import FPS, Shot
from setsight.sources.frame import Frame
from setsight.table.session import Session
from setsight.table.state import Answer, TableState
from setsight.vision.load import Picture
from setsight.vision.reader import Read
from setsight.vision.reading import Reading

DEADLINE = 3


def is_wrong_set(state: TableState, shot: Shot) -> bool:
    lit = {state.board.cards[position].card for position in state.lit}
    return state.answer == Answer.SET and not (lit <= set(shot.layout.values()) and find_sets(lit))


def is_false_no_set(state: TableState, shot: Shot) -> bool:
    return state.answer == Answer.NO_SET and (bool(find_sets(shot.layout.values())) or len(shot.layout) < 12)


def has_right_answer(state: TableState, shot: Shot) -> bool:
    if find_sets(shot.layout.values()):
        return state.answer == Answer.SET and not is_wrong_set(state, shot)
    if state.answer == Answer.GAME_OVER:
        return not shot.deck
    if len(shot.layout) in (12, 15, 18):
        return state.answer == Answer.NO_SET
    return state.answer == (Answer.WAITING if shot.layout else Answer.NO_CARDS)


def has_right_places(state: TableState, shot: Shot) -> bool:
    """Every card, sure, in its own row and column. Empty lines at the layout's edge are not counted."""
    top, left = (min(axis) for axis in zip(*shot.layout, strict=True)) if shot.layout else (0, 0)
    return state.board.summary == Counter((card, r - top, c - left) for (r, c), card in shot.layout.items())


class Scorekeeper:
    """A source that plays shots, and scores the state that the loop has reached after each."""

    def __init__(self, shots: Iterable[Shot], session: Session) -> None:
        self._shots, self._session = shots, session
        self.counts: Counter[str] = Counter()
        self.mistakes: list[tuple[int, str]] = []

    def frames(self) -> Iterator[Frame]:
        calm = -math.inf  # An answer falls due when hands leave, and none have come yet.
        for number, shot in enumerate(self._shots):
            before = self._session.state
            yield Frame(shot.picture, number, number / FPS)
            state = self._session.state
            calm = 0 if shot.hands else calm + 1
            self.counts.update(frames=1, answers_due=calm == DEADLINE)
            mistakes = {
                "wrong_sets": is_wrong_set(state, shot),
                "false_no_sets": is_false_no_set(state, shot),
                "late_answers": calm == DEADLINE and not has_right_answer(state, shot),
                "inexact_boards": calm == DEADLINE and not has_right_places(state, shot),
                "flickers": calm > DEADLINE and (state.answer, state.lit) != (before.answer, before.lit),
            }
            self.counts.update(mistakes)
            self.mistakes += [(number, name) for name, made in mistakes.items() if made]

    def tune(self, frame: Frame, cards: Sequence[Corners]) -> None:
        pass

    def close(self) -> None:
        pass


def play(shots: Iterable[Shot], read: Read) -> Scorekeeper:
    session = Session()
    score = Scorekeeper(shots, session)

    def counted(picture: Picture) -> Reading:
        score.counts["reads"] += 1
        return read(picture)

    score.counts["events"] += sum(1 for _ in Loop(score, counted, TableSettings(), session).run())
    return score
