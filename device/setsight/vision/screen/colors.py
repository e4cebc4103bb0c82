"""Names an app's three inks from the whole board.

A screen's colours are exact, so measuring tells which cards share an ink, even orange beside red. The network only
chooses which group gets which name.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from setsight.arrays import Array
from setsight.vision.screen.face import Face

# In degrees of hue. Between the two, only the network's word makes two inks of them.
_SAME_INK, _OTHER_INK = 11, 25
# Colour over darkness, below which ink is black or grey.
_COLORLESS = 0.12
_TINTED_PAPER, _PAPER_AS_INK = 8, 20
_INKS = 3
_CERTAIN, _DOUBTFUL = 0.9995, 0.5


def name_colors(faces: Sequence[Face], chances: Array, solid: Array) -> Array:
    """The network's probabilities for each card's colour, corrected. What a row lacks of 1 is doubt."""
    hues = _hues(np.array([face.ink for face in faces]))
    groups = _groups(np.flatnonzero(~_tinted(faces)), hues)
    grey = not np.isfinite(hues).any()
    if grey or len(groups) > _INKS or any(_mixed(group, hues, faces, solid) for group in groups):
        return chances * _DOUBTFUL

    votes = np.array([np.log(chances[group] + 1e-3).mean(axis=0) for group in groups])
    names = max(permutations(range(_INKS)), key=lambda names: sum(map(lambda row, name: row[name], votes, names)))
    named = chances * _DOUBTFUL
    for place, group in enumerate(groups):
        twins = [other for other, vote in zip(groups, votes, strict=True) if vote.argmax() == votes[place].argmax()]
        clear = all(other is group or _apart(hues[group], hues[other]).min() > _OTHER_INK for other in twins)
        named[group] = np.eye(_INKS)[names[place]] * (_CERTAIN if clear else _DOUBTFUL)
    return with_tinted_mended(faces, named)


def with_tinted_mended(faces: Sequence[Face], chances: Array) -> Array:
    """Against a selection's tint, ink shows in another hue. It is matched with how each plain card's ink would."""
    tinted, names, mended = _tinted(faces), chances.argmax(axis=1), chances.copy()
    if not tinted.any():
        return chances
    groups = [group for name in range(_INKS) if len(group := np.flatnonzero(~tinted & (names == name)))]
    inks = np.array([_true_ink([faces[card] for card in group.tolist()]) for group in groups])
    for card in np.flatnonzero(tinted).tolist():
        misses = _apart(_hues(faces[card].ink[None]), _hues(inks - faces[card].paper))[0]
        # Symbols that nearly fill a card can be taken for its paper, and the paper for ink.
        swapped = np.abs(faces[card].paper + faces[card].strongest - faces[groups[0][0]].paper).max() < _PAPER_AS_INK
        if np.count_nonzero(misses < misses.min() + _SAME_INK) == 1 and misses.min() < _SAME_INK and not swapped:
            mended[card] = np.median(chances[groups[misses.argmin()]], axis=0)
        else:
            mended[card] = np.minimum(chances[card], _DOUBTFUL)
    return mended


def _tinted(faces: Sequence[Face]) -> Array:
    papers = np.array([face.paper for face in faces])
    usual = papers[np.argmin(np.abs(papers[:, None] - papers).sum(axis=(1, 2)))]
    return np.abs(papers - usual)[:, 1:].max(axis=1) > _TINTED_PAPER


def _hues(inks: Array) -> Array:
    """In degrees, from differences in Y, Cr and Cb; infinite for ink with no colour."""
    colored = np.hypot(inks[:, 1], inks[:, 2]) > _COLORLESS * np.abs(inks[:, 0])
    return np.where(colored, np.degrees(np.arctan2(inks[:, 1], inks[:, 2])), np.inf)


def _apart(first: Array, second: Array) -> Array:
    colored, also = np.isfinite(first), np.isfinite(second)
    turn = np.abs((np.where(colored, first, 0)[:, None] - np.where(also, second, 0) + 180) % 360 - 180)
    return np.where(colored[:, None] == also, turn, 180)


def _groups(cards: Array, hues: Array) -> list[list[int]]:
    """Joins the nearest groups while they are plainly one ink, or too many to be different ones."""
    apart = _apart(hues, hues)
    groups = {card: [card] for card in cards.tolist()}
    for gap, first, second in sorted((apart[a, b], a, b) for a in cards.tolist() for b in cards.tolist() if a < b):
        count = len(set(map(id, groups.values())))
        if gap >= (_OTHER_INK if count > _INKS else _SAME_INK):
            break
        if groups[first] is not groups[second]:
            joined = groups[first] + groups[second]
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _mixed(group: list[int], hues: Array, faces: Sequence[Face], solid: Array) -> bool:
    """Whether a group spans too many hues, or has a light ink and a dark one of the same hue."""
    lightness = [abs(faces[card].strongest[0]) for card in group if solid[card]] or [0]
    return bool(_apart(hues[group], hues[group]).max() > _OTHER_INK or np.ptp(lightness) > 20 + 0.2 * max(lightness))


def _true_ink(faces: list[Face]) -> Array:
    boldest = max(faces, key=lambda face: np.abs(face.strongest[1:]).sum())
    return boldest.paper + boldest.strongest
