"""Corrects the cards that a reading got wrong, and learns from them."""

import tempfile
from pathlib import Path

from setsight import Reader
from setsight.teach.corrections import cut_out, keep, kept_crops
from setsight.teach.corrections_model import corrected_model
from setsight.vision.load import Picture
from setsight.vision.model import own_folder_at


def misread(reading, truths):
    """By their places in the reading."""
    return {at: truth for at, truth in enumerate(truths) if truth and truth != reading.cards[at].card}


def learned_from(pixels, reading, corrections):
    """A reader with the model that these corrections give, or None if none of them is kept."""
    picture, names = Picture(pixels, reading.width, reading.height), [str(at) for at in range(len(reading.cards))]
    crops = cut_out(picture, [seen.corners for seen in reading.cards], names)
    with tempfile.TemporaryDirectory() as folder, own_folder_at(Path(folder)):
        for at, card in corrections.items():
            keep(crops, [seen.card for seen in reading.cards], at, card)
        if not (kept := kept_crops())[0]:
            return None
        (model := Path(folder) / "corrected.onnx").write_bytes(corrected_model(*kept))
        return Reader(model)
