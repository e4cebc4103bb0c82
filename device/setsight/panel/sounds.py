"""What is to be heard. The tunes differ in rhythm too, since a buzzer has one pitch."""

from dataclasses import dataclass

from setsight.table.state import Answer, Mode, TableState

Note = tuple[int, float]
"""Hertz and seconds."""
TUNES: dict[str, tuple[Note, ...]] = {
    "set": ((659, 0.08), (988, 0.2)),
    "wrong": ((147, 0.6),),
    "call": ((880, 0.06),) * 4,
    "hint": ((1319, 0.06),),
    "no-set": ((440, 0.22), (392, 0.22), (330, 0.22)),
    "over": ((523, 0.1), (659, 0.1), (784, 0.1), (1047, 0.3), (784, 0.1), (1047, 0.5)),
}
REST_SECONDS = 0.06
"""After each note."""


@dataclass(frozen=True)
class Sound:
    name: str
    occasion: str
    """A sound is not played again for the occasion that it was last played for, however often hands pass."""

    @property
    def notes(self) -> tuple[Note, ...]:
        return TUNES[self.name]


def sound_of(state: TableState) -> Sound | None:
    turn = f"{len(state.tally.sets)} {state.tally.wrong_claims}"
    if state.mode == Mode.AIM or state.muted:
        return None
    if ruling := state.announced:
        return Sound("set" if ruling.valid else "wrong", f"{turn} {[claim.id for claim in state.game.claims[-1:]]}")
    match state.answer:
        case Answer.GAME_OVER:
            return Sound("over", "")
        case Answer.CALLED:
            return Sound("call", turn)
        case Answer.NO_SET:
            return Sound("no-set", f"{turn} {len(state.board.cards)}")
        case Answer.SET if state.mode == Mode.REFEREE:
            return Sound("hint", f"{turn} {state.hints}")
        case _:
            return None
