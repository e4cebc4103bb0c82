"""Names an app's inks, shapes and fills by rule, for a model that has no board network, such as the first release's.

A screen's colours are exact, so measuring tells which cards share an ink, even orange beside red, and the network only
names the groups. A rectangle is one app's diamond and another's squiggle. A pale ink may be a stronger one's tint.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from setsight.arrays import Array
from setsight.game import ATTRIBUTES
from setsight.vision.model import FIGURES
from setsight.vision.screen.face import Face
from setsight.vision.screen.thresholds import Naming

_INKS = 3
# The figures that are named diamond, oval and squiggle, and how common such an app is.
_APPS = {
    ("diamond", "oval", "squiggle"): 1.0,
    ("rectangle", "oval", "triangle"): 0.3,
    ("diamond", "oval", "rectangle"): 0.2,
    ("diamond", "oval", "triangle"): 0.05,
    ("rectangle", "oval", "squiggle"): 0.05,
    ("triangle", "oval", "squiggle"): 0.01,
    ("diamond", "rectangle", "squiggle"): 0.01,
    ("diamond", "rectangle", "triangle"): 0.01,
    ("diamond", "triangle", "squiggle"): 0.01,
    ("rectangle", "triangle", "squiggle"): 0.01,
}
_PLACES = np.array([[FIGURES.index(figure) for figure in app] for app in _APPS])
_PRIOR = np.log(list(_APPS.values()))
_OTHER = FIGURES.index("other")
SOLID, _STRIPED = (ATTRIBUTES["fill"].index(fill) for fill in ("solid", "striped"))


def name_colors(faces: Sequence[Face], chances: Array, solid: Array) -> Array:
    """The network's probabilities for each card's colour, corrected. What a row lacks of 1 is doubt."""
    hues = _hues(np.array([face.ink for face in faces]))
    groups = _groups(np.flatnonzero(~tinted(faces)), hues)
    if colorless(faces) or len(groups) > _INKS or any(_mixed(group, hues, faces, solid) for group in groups):
        return chances * Naming.DOUBTFUL

    votes = np.array([np.log(chances[group] + 1e-3).mean(axis=0) for group in groups])
    names = max(permutations(range(_INKS)), key=lambda names: sum(map(lambda row, name: row[name], votes, names)))
    named = chances * Naming.DOUBTFUL
    for place, group in enumerate(groups):
        twins = [other for other, vote in zip(groups, votes, strict=True) if vote.argmax() == votes[place].argmax()]
        clear = all(other is group or _apart(hues[group], hues[other]).min() > Naming.OTHER_INK for other in twins)
        named[group] = np.eye(_INKS)[names[place]] * (Naming.CERTAIN if clear else Naming.DOUBTFUL)
    return with_tinted_mended(faces, named)


def with_tinted_mended(faces: Sequence[Face], chances: Array) -> Array:
    """Against a selection's tint, ink shows in another hue. It is matched with how each plain card's ink would."""
    on_tint, names, mended = tinted(faces), chances.argmax(axis=1), chances.copy()
    if not on_tint.any():
        return chances
    groups = [group for name in range(_INKS) if len(group := np.flatnonzero(~on_tint & (names == name)))]
    inks = np.array([_true_ink([faces[card] for card in group.tolist()]) for group in groups])
    for card in np.flatnonzero(on_tint).tolist():
        misses = _apart(_hues(faces[card].ink[None]), _hues(inks - faces[card].paper))[0]
        # Symbols that nearly fill a card can be taken for its paper, and the paper for ink.
        ink = faces[card].paper + faces[card].strongest
        swapped = np.abs(ink - faces[groups[0][0]].paper).max() < Naming.PAPER_AS_INK
        one_fits = np.count_nonzero(misses < misses.min() + Naming.SAME_INK) == 1 and misses.min() < Naming.SAME_INK
        if one_fits and not swapped:
            mended[card] = np.median(chances[groups[misses.argmin()]], axis=0)
        else:
            mended[card] = np.minimum(chances[card], Naming.DOUBTFUL)
    return mended


def colorless(faces: Sequence[Face]) -> bool:
    """Whether every ink is black or grey, as on a phone that is set to greyscale."""
    return not np.isfinite(_hues(np.array([face.ink for face in faces]))).any()


def tinted(faces: Sequence[Face]) -> Array:
    """Which cards have paper of another hue than most."""
    papers = np.array([face.paper for face in faces])
    usual = papers[np.argmin(np.abs(papers[:, None] - papers).sum(axis=(1, 2)))]
    return np.abs(papers - usual)[:, 1:].max(axis=1) > Naming.TINTED_PAPER


def _hues(inks: Array) -> Array:
    """In degrees, from differences in Y, Cr and Cb; infinite for ink with no colour."""
    colored = np.hypot(inks[:, 1], inks[:, 2]) > Naming.COLORLESS * np.abs(inks[:, 0])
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
        if gap >= (Naming.OTHER_INK if count > _INKS else Naming.SAME_INK):
            break
        if groups[first] is not groups[second]:
            joined = groups[first] + groups[second]
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _mixed(group: list[int], hues: Array, faces: Sequence[Face], solid: Array) -> bool:
    """Whether a group spans too many hues, or has a light ink and a dark one of the same hue."""
    lightness = [abs(faces[card].strongest[0]) for card in group if solid[card]] or [0]
    span = _apart(hues[group], hues[group]).max()
    return bool(span > Naming.OTHER_INK or np.ptp(lightness) > 20 + 0.2 * max(lightness))


def _true_ink(faces: list[Face]) -> Array:
    boldest = max(faces, key=lambda face: np.abs(face.strongest[1:]).sum())
    return boldest.paper + boldest.strongest


def name_shapes(figures: Array) -> Array:
    """From the probabilities of FIGURES to those of the three shapes. What a row lacks of 1 is doubt."""
    fit = np.log(figures[:, _PLACES].sum(axis=2) + Naming.LEAST_CHANCE).sum(axis=0)
    named = figures[:, _PLACES[np.argmax(_PRIOR + fit)]]
    known = named.sum(axis=1, keepdims=True)
    if np.count_nonzero(known < 0.1) > 1 or np.count_nonzero(figures[:, _OTHER] > 0.5) > 1:
        # With shapes that are new to the model, one that seems known may be two that look alike.
        return named / 2
    return named / (known + Naming.FOURTH_SHAPE * (1 - known))


def name_fills(faces: Sequence[Face], chances: Array, colors: Array) -> Array:
    """The network's probabilities for each card's fill, weighed against the other cards of its colour."""
    strengths = np.array([np.abs(face.strongest).max() for face in faces])
    evenness, papers = np.array([face.evenness for face in faces]), np.array([face.paper for face in faces])
    alike = (colors[:, None] == colors) & (np.abs(papers[:, None] - papers).max(axis=2) < 10)
    ratios = strengths / (alike * strengths).max(axis=1)
    flat = (evenness > Naming.EVEN) & (chances[:, [SOLID, _STRIPED]].sum(axis=1) > 0.9)
    # An app whose stripes or outlines show has no tint that could be taken for solid.
    outlined = np.count_nonzero((evenness < Naming.UNEVEN) & (chances[:, _STRIPED] > 0.99)) > 1
    tints = flat & (ratios < Naming.TINT)
    weighed = np.maximum(chances, 1e-4)
    weighed[tints, _STRIPED] *= Naming.ODDS
    weighed[flat & (ratios > Naming.FULL) & (outlined | (alike & tints).any(axis=1)), SOLID] *= Naming.ODDS**0.5
    return weighed / weighed.sum(axis=1, keepdims=True)
