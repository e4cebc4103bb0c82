"""Shows cards to the embedder, as they are and as play may show them."""

from dataclasses import dataclass
from itertools import cycle, islice

import cv2
import numpy as np

from setsight.arrays import Array, Pixels, Rows
from setsight.vision.classifier import Predictions, embedder
from setsight.vision.crop import CROP_HEIGHT, CROP_WIDTH, crop_card, paper_white, whole_picture
from setsight.vision.embedding import Embeddings
from setsight.vision.medium import Medium
from setsight.vision.model import LIKENESS_WIDTH, WHOLE
from setsight.vision.pyramid import Pyramid


@dataclass(frozen=True)
class Looks(Rows):
    """What the embedder makes of some crops."""

    outputs: Array
    guesses: Array
    """Count x 4 x 3: the chances of each number, and of the standard colour, fill and shape that are nearest."""
    whole: Array

    @property
    def embeddings(self) -> Embeddings:
        return Embeddings.of(self.outputs)


def look_at(card: Pixels, medium: Medium) -> Looks:
    seen = see_views(card, medium, 2)
    parts = np.asarray(seen.embeddings)[:, :LIKENESS_WIDTH], seen.attributes, seen.wholeness[:, WHOLE]
    return Looks(*(part.mean(axis=0)[None] for part in parts))


def see_views(card: Pixels, medium: Medium, count: int) -> Predictions:
    """Of a picture of one card, and of the card as play may show it."""
    rng = np.random.default_rng(int(card.sum()))
    views = [card] if medium.exact else [card, np.ascontiguousarray(card[::-1, ::-1])]
    vary = _in_a_video if medium.exact else _in_another_photo
    views += [vary(view, rng) for view in islice(cycle(views), count - len(views))]
    return embedder(medium.exact).classify(np.array([medium.model_input(view) for view in views]))


def _in_a_video(card: Pixels, rng: np.random.Generator) -> Pixels:
    scale = min(1, rng.uniform(110, 200) / max(card.shape))
    small = cv2.resize(card, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    content = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 90))])[1]
    return np.asarray(cv2.imdecode(content, cv2.IMREAD_COLOR))


def _in_another_photo(card: Pixels, rng: np.random.Generator) -> Pixels:
    """Cut out a little differently, softer, in another light, and often partly in a shadow."""
    size = (CROP_WIDTH * 3 // 2, CROP_HEIGHT * 3 // 2)
    card = crop_card(Pyramid(card), whole_picture(card), size)
    warp = np.eye(2, 3) + rng.normal(0, (0.02, 0.02, 3), (2, 3))
    card = cv2.warpAffine(card, warp, size, borderMode=cv2.BORDER_REPLICATE)
    card = cv2.GaussianBlur(card, (0, 0), 0.3 + 0.9 * rng.random() ** 2)
    warmth = rng.normal(0, 0.08) * np.array([-1, 0, 1]) + rng.normal(0, 0.02, 3)
    light = rng.uniform(120, 260) * np.exp(warmth) / paper_white(card[None])[0]
    edge = cv2.resize(rng.normal(0, np.exp(rng.uniform(0, 3)), (2, 3)), size, interpolation=cv2.INTER_CUBIC)
    shadow = edge.clip(0, 1)[..., None] * max(0, rng.uniform(-0.6, 0.6))
    return np.asarray(cv2.multiply(card, light * (1 - shadow), dtype=cv2.CV_8U))
