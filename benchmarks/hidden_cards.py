"""Hides one end of each card of the real photos with a card, a hand and glare. Is the reader sure and wrong, or silent?

A card is lost if the reader neither names it rightly nor reports anything doubtful at the part that shows.

The covers are drawn here, and not by the simulator that the model learned from.

Usage: python -m benchmarks.hidden_cards DATA [SEED]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from harness.alterations import Photo
from harness.photos import is_absent, labelled_photos
from harness.scoring.photos import Scorer
from setsight import Reader
from setsight.arrays import Array, Pixels, Quad
from setsight.sim.scene import lay_card
from setsight.vision.crop import crop_card, crop_cards, paper_white
from setsight.vision.geometry import SQUARE, centres, contains, from_card, stack
from setsight.vision.pyramid import Pyramid
from setsight.vision.reading import Reading

SEED = 200
COVERS = ("card", "hand", "glare")
SHARES = (1 / 4, 2 / 3)
COLUMNS = ("tries", "sure_wrong", "lost", "failed", "false_claims")
_FACE = (312, 200)
# In card coordinates: the part of the card's plane in which a cover is drawn, and its pixels to a unit.
_REACH, _DETAIL = 4, 50


@dataclass(frozen=True)
class Try:
    cover: str
    photo: Photo
    name: str
    card: Quad
    """Turned so that the hidden end is at x = 1 in its card coordinates."""
    edge: float
    """The x at which the cover begins."""


def _blend(pixels: Pixels, card: Quad, alpha: Array, color: Array) -> Pixels:
    """`alpha` spans `_REACH` each way in the card's coordinates."""
    corners = (SQUARE + _REACH) * _DETAIL
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), card)
    share = cv2.warpPerspective(alpha.astype(np.float32), warp, pixels.shape[1::-1])
    return cv2.blendLinear(cv2.merge([np.full(share.shape, c, np.uint8) for c in color]), pixels, share, 1 - share)


def _hand(edge: float, rng: Generator) -> Array:
    """Four fingers whose tips reach about to the edge, and the palm behind them."""
    alpha = np.zeros((2 * _REACH * _DETAIL,) * 2, np.uint8)
    strokes = [
        ((edge + 0.3 + rng.uniform(-0.1, 0.05), y), (edge + 2, 0.8 * y), 0.6) for y in (-0.87, -0.29, 0.29, 0.87)
    ]
    for start, end, thickness in [*strokes, ((edge + 1.9, 0), (edge + 2.2, 0), 2.1)]:
        ends = ((np.array([start, end]) + _REACH) * _DETAIL).astype(int).tolist()
        cv2.line(alpha, *ends, (255,), round(thickness * _DETAIL), cv2.LINE_AA)
    return alpha / 255


def _glare(edge: float, rng: Generator) -> Array:
    """Pure white from the edge to past the card's end, and fading beyond."""
    x, y = np.meshgrid(*[np.arange(2 * _REACH * _DETAIL) / _DETAIL - _REACH] * 2)
    distance = np.hypot(x - 1, y * (1 - edge) / 1.5) - (1 - edge)
    return np.exp(-((np.maximum(distance, 0) / rng.uniform(0.1, 0.35)) ** 2))


def _with_card(photo: Photo, card: Quad, edge: float, other: tuple[str, Pixels], rng: Generator) -> Photo:
    """Another photo's card, in this one's light."""
    name, face = other
    paper = paper_white(crop_cards(Pyramid(photo.pixels), card[None]))[0]
    face = cv2.transform(face, np.diag(paper / paper_white(face[None])[0]))
    place = from_card(SQUARE + np.array([1 + edge, rng.normal(0, 0.08)]) + rng.normal(0, 0.015, (4, 2)), card)
    pixels, length = photo.pixels.copy(), float(np.linalg.norm(place[1] - place[0]))
    face = cv2.resize(face, None, fx=length / _FACE[0], fy=length / _FACE[0], interpolation=cv2.INTER_AREA)
    lay_card(pixels, face, place, rng.normal(0, 0.005, 2) * length, rng.uniform(0.1, 0.4))
    mark = [*np.clip(place.mean(axis=0) / photo.size, 0.001, 0.999).tolist(), name]
    return replace(photo, pixels=pixels, labels={**photo.labels, "cards": [*photo.labels["cards"], mark]})


def tries(reader: Reader, data: Path, seed: int = SEED) -> Iterator[Try]:
    photos = [(pixels, labels, reader.read(pixels).cards) for pixels, labels in labelled_photos(data)]
    faces = [
        (str(seen), crop_card(Pyramid(pixels), from_card(SQUARE * 0.97, stack([seen.corners])[0]), _FACE))
        for pixels, labels, cards in photos
        for seen in cards[:4]
        if seen.sure and "overlap" not in labels["tags"]
    ]
    for number, (pixels, labels, cards) in enumerate(photos):
        photo, names = Photo(pixels, labels, stack([seen.corners for seen in cards])), {m[2] for m in labels["cards"]}
        others = [face for face in faces if face[0] not in names]
        for at, kind in np.ndindex(len(cards), len(COVERS)):
            if str(cards[at]) not in names:
                continue
            rng = np.random.default_rng((seed, number, at, kind))
            card, edge = np.roll(photo.cards[at], 2 * rng.integers(2), axis=0), 1 - 2 * rng.uniform(*SHARES)
            if COVERS[kind] == "card":
                hidden = _with_card(photo, card, edge, others[rng.integers(len(others))], rng)
            elif COVERS[kind] == "hand":
                skin = np.array([125, 155, 210]) * rng.uniform(0.4, 1.1)
                hidden = replace(photo, pixels=_blend(pixels, card, _hand(edge, rng), skin))
            else:
                hidden = replace(photo, pixels=_blend(pixels, card, _glare(edge, rng), np.full(3, 255)))
            yield Try(COVERS[kind], hidden, str(cards[at]), card, edge)


def judge(one: Try, reading: Reading, scorer: Scorer) -> Counter[str]:
    """The card is lost unless it is named right, or something unsure or unread is reported where it shows."""
    counts = scorer.counts(one.photo, reading)
    doubtful = stack([seen.corners for seen in reading.cards if not seen.sure] + list(reading.unread))
    showing = from_card(np.array([(one.edge - 1) / 2, 0]), one.card)
    noticed = contains(doubtful, showing).any() or contains(one.card[None], centres(doubtful)).any()
    lost = not noticed and one.name not in map(str, reading.cards)
    wrong = counts["sure_wrong"] > 0
    return Counter(
        tries=1,
        sure_wrong=int(wrong),
        lost=int(lost and not wrong),
        failed=int(lost or wrong),
        false_claims=counts["false_claims"],
    )


def main(data: Path, seed: int = SEED) -> None:
    if is_absent(data):
        return
    reader, scorer = Reader(), Scorer(data)
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for one in tries(reader, data, seed):
        counts = judge(one, reader.read(one.photo.pixels), scorer)
        for row in ("all", one.cover):
            rows[row].update(counts)
    print(f"{'':8}" + "".join(f"{column:>14}" for column in (*COLUMNS, "share failed")))
    for name, counts in rows.items():
        print(f"{name:8}" + "".join(f"{counts[c]:14}" for c in COLUMNS) + f"{counts['failed'] / counts['tries']:14.2%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
