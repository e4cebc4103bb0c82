"""One picture of a model's mistakes: each crop, with what it was labelled and what was read."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.dataset.evaluation import Classified, Evaluation
from setsight.files import printable
from setsight.game.words import Words
from setsight.vision import draw
from setsight.vision.load import load_picture
from setsight.vision.saving import save_picture
from setsight.vision.wording import counted

MOST_ON_A_SHEET = 60
_COLUMNS = 5
_WIDTH, _CROP_HEIGHT, _LINE, _MARGIN = 288, 184, 22, 10
_PAPER, _INK, _WRONG, _QUIET = (244, 244, 244), (40, 32, 32), (31, 22, 179), (110, 100, 100)
_LONGEST_NAME = 40


def draw_contact_sheet(mistakes: Sequence[Classified], words: Words) -> Pixels:
    """The surest mistakes come first, since they do the most harm and are the likeliest to be wrong labels."""
    shown = sorted(mistakes, key=lambda mistake: -mistake.confidence)[:MOST_ON_A_SHEET]
    tiles = [_tile(mistake, words) for mistake in shown]
    columns = min(_COLUMNS, len(tiles))
    tiles += [np.full_like(tiles[0], _PAPER)] * (-len(tiles) % columns)
    rows = [np.hstack(tiles[start : start + columns]) for start in range(0, len(tiles), columns)]
    if len(shown) < len(mistakes):
        rows.append(_line(f"The {len(shown)} surest of {len(mistakes)} mistakes", _INK, 20, rows[0].shape[1], _MARGIN))
    return _framed(np.vstack(rows))


def _tile(mistake: Classified, words: Words) -> Pixels:
    name = mistake.crop.path.name.encode("ascii", "replace").decode()
    lines = [
        _line(f"labelled {words.label(mistake.crop.card)}", _INK, 16),
        _line(f"read {words.label(mistake.read)} ({mistake.confidence:.0%})", _WRONG, 16),
        _line(name if len(name) <= _LONGEST_NAME else f"...{name[-_LONGEST_NAME:]}", _QUIET, 13),
    ]
    return _framed(np.vstack([_fitted(load_picture(mistake.crop.path).pixels), *lines]))


def _fitted(crop: Pixels) -> Pixels:
    """On its long side, and in its own proportions."""
    if crop.shape[0] > crop.shape[1]:
        crop = np.ascontiguousarray(np.rot90(crop))
    scale = min(_WIDTH / crop.shape[1], _CROP_HEIGHT / crop.shape[0])
    width, height = (max(1, round(scale * side)) for side in crop.shape[1::-1])
    place = np.full((_CROP_HEIGHT + _MARGIN // 2, _WIDTH, 3), _PAPER, np.uint8)
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    place[:height, :width] = cv2.resize(crop, (width, height), interpolation=smoothing)
    return place


def _line(words: str, color: draw.Color, size: int, width: int = _WIDTH, indent: int = 0) -> Pixels:
    # `draw.text` needs twice the letters' height.
    strip = np.full((2 * _LINE, width, 3), _PAPER, np.uint8)
    draw.text(strip, (indent, _LINE), words, color, size)
    return strip[_LINE // 2 : _LINE // 2 + _LINE]


def _framed(picture: Pixels) -> Pixels:
    return cv2.copyMakeBorder(picture, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=_PAPER)


def save_contact_sheet(result: Evaluation, words: Words, out: Path) -> str:
    """Says what was done."""
    if not (count := len(result.mistakes)):
        return f"No mistakes, so nothing was saved to {printable(str(out))}"
    save_picture(draw_contact_sheet(result.mistakes, words), out)
    capped = f"the {MOST_ON_A_SHEET} surest of " if count > MOST_ON_A_SHEET else ""
    return f"Saved {capped}{counted(count, 'mistake')} to {printable(str(out))}"
