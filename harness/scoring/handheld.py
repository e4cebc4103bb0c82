"""Shakes a photo as a hand would, and scores the boards that the loop shows."""

from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np

from harness.stories import Replay
from setsight.arrays import Array, Pixels
from setsight.config.settings import TableSettings
from setsight.match.loop import Taken
from setsight.table.layout.in_play import lay_out
from setsight.table.state import TableState
from setsight.vision.geometry import same_place
from setsight.vision.reader import Read

FPS, FRAMES, LONG_SIDE = 10, 50, 1280
# Each frame moves this far, in pixels and degrees. The hand turns back at these limits.
STEP, TURN, MOST_ASTRAY, MOST_TURNED = 15, 1, 60, 8


def warps(size: tuple[int, int], rng: np.random.Generator) -> Iterator[Array]:
    place, heading, angle, way = 0j, rng.uniform(0, 7), 0.0, 1
    while True:
        heading = (np.angle(-place) if abs(place) > MOST_ASTRAY else heading) + rng.normal(0, 0.6)
        way = -np.sign(angle) if abs(angle) >= MOST_TURNED else way * rng.choice([1, -1], p=[0.8, 0.2])
        place, angle = place + STEP * np.exp(1j * heading), angle + TURN * way
        yield cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1) + np.outer(
            (place.real, place.imag), (0, 0, 1)
        )


def shake(photo: Pixels, read: Read, seed: int, frames: int = FRAMES) -> Counter[str]:
    """The right board is the one that the photo gives at rest."""
    scale = LONG_SIDE / max(photo.shape)
    photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rim = np.median(np.concatenate([photo[0], photo[-1]]), axis=0).tolist()
    photo = cv2.copyMakeBorder(photo, *[MOST_ASTRAY] * 4, cv2.BORDER_CONSTANT, value=rim)
    size, still = photo.shape[1::-1], TableState().with_board(lay_out(read(photo), TableSettings()))
    if still.board.doubts or len(still.board.cards) < 3:
        return Counter(unsure_at_rest=1)
    moves = [warp for warp, _ in zip(warps(size, np.random.default_rng(seed)), range(frames), strict=False)]
    replay = Replay((cv2.warpAffine(photo, warp, size, borderValue=rim) for warp in moves), read, fps=FPS)
    where = {seen.card: np.array(seen.corners) for seen in still.board.cards}

    def is_lit_wrongly(state: TableState, warp: Array) -> bool:
        lit = [state.board.cards[position] for position in state.lit]
        return not all(
            seen.card in where and same_place([where[seen.card] @ warp[:, :2].T + warp[:, 2]], [seen.corners]).any()
            for seen in lit
        )

    right = [{seen.card for seen in state.board.cards if seen.sure} == set(where) for state in replay.states]
    first = right.index(True) if any(right) else frames
    return Counter(
        photos=1,
        right_within_a_second=int(first < FPS),
        answer_went_out=int(any(state.answer != still.answer for state in replay.states[first:])),
        lit_wrongly=int(any(map(is_lit_wrongly, replay.states, moves))),
        rulings=sum(isinstance(event, Taken) for event in replay.events),
    )
