"""Cuts a picture of each of a deck's symbols out of its crops, for the model to carry."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.dataset.folders import LabelledCrop
from setsight.game.words import Words
from setsight.teach.features import find_symbols, measure, on_white, squared_distances
from setsight.vision.load import load_picture
from setsight.vision.medium import Medium
from setsight.vision.symbol_pictures import SYMBOL_SIZE, SymbolPicture, Symbols

_CROPS_PER_SYMBOL = 6
# The rest is the gap between two symbols on a drawn card.
_FILLED = 0.92


def portray_symbols(crops: Sequence[LabelledCrop], words: Words, medium: Medium) -> Symbols:
    """Of each symbol's crops, the one whose silhouette is most like the others of its shape is taken."""
    by_symbol: dict[tuple[int, ...], list[LabelledCrop]] = defaultdict(list)
    for crop in crops:
        by_symbol[crop.card.digits[1:]].append(crop)
    chosen = [crop for some in by_symbol.values() for crop in some[:: 1 + len(some) // _CROPS_PER_SYMBOL]]
    pictures = [load_picture(crop.path).pixels for crop in chosen]
    shapes = measure(pictures, medium).shapes
    same_shape = np.equal.outer(*[[crop.card.digits[3] for crop in chosen]] * 2)
    unlike = np.nanmedian(np.where(same_shape, squared_distances(shapes, shapes), np.nan), axis=1)

    portraits: dict[tuple[int, ...], SymbolPicture] = {}
    typical: dict[str, int] = {}
    for row in np.argsort(unlike, kind="stable").tolist():
        card = chosen[row].card
        if card.digits[1:] not in portraits and (symbol := _one_symbol(pictures[row], card.number, medium)) is not None:
            # A card may lie either way up. Each shape is shown one way.
            turned = np.linalg.norm(shapes[row] - shapes[typical.setdefault(card.shape, row), 0], axis=1).argmin()
            portraits[card.digits[1:]] = SymbolPicture.of(words.label(card), symbol[::-1, ::-1] if turned else symbol)
    return tuple(portraits[key] for key in sorted(portraits))


def _one_symbol(crop: Pixels, count: int, medium: Medium) -> Pixels | None:
    """As large as fits SYMBOL_SIZE."""
    card = on_white(crop, medium)
    masks = find_symbols(card, count)
    mask = cv2.dilate(masks[len(masks) // 2], np.ones((3, 3), np.uint8))
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return None
    hull = cv2.fillConvexPoly(np.zeros_like(mask), cv2.convexHull(cv2.findNonZero(mask)), (1,))
    symbol = np.where(hull[..., None], card, 255).astype(np.uint8)[top : top + height, left : left + width]
    scale = _FILLED * min(SYMBOL_SIZE[0] / width, SYMBOL_SIZE[1] / height)
    shift = (np.array(SYMBOL_SIZE) - scale * np.array([width, height]) + scale - 1) / 2
    return cv2.warpAffine(symbol, np.column_stack([scale * np.eye(2), shift]), SYMBOL_SIZE, borderValue=(255, 255, 255))
