"""A photo that a viewer sent, read as `solve` reads it."""

import hashlib
import io
from dataclasses import dataclass, replace
from typing import IO, Self

from setsight.arrays import Corners
from setsight.table.aim import check_aim
from setsight.table.board import Board
from setsight.teach.corrections import Crop, cut_out
from setsight.vision.annotate import annotate
from setsight.vision.geometry import stack
from setsight.vision.load import decode_picture
from setsight.vision.provenance import is_screenshot
from setsight.vision.reader import Read
from setsight.vision.reading import Doubt, SeenCard, Verdict
from setsight.vision.saving import encode_jpeg, encode_marked
from setsight.vision.wording import counted, doubts, headline, set_name
from setsight.web import messages
from setsight.web.describe import board_of, describe_board
from setsight.web.offers import offer_for

_LONGEST_SIDE, _QUALITY = 1600, 85
_MOST_SETS_LISTED = 26
_CELLS = 40


@dataclass(frozen=True)
class Photo:
    board: Board
    """Every card in the picture, in play or not."""
    advice: tuple[str, ...]
    jpeg: bytes
    """Upright and unmarked. A browser cannot show every format that is read."""
    offer: messages.Offer | None
    crops: dict[Corners, Crop]
    """In case a card is corrected. A screenshot has none, since it shows no deck in any light."""

    @classmethod
    def read(cls, file: IO[bytes], read: Read) -> Self:
        picture = decode_picture(file)
        board = board_of(read(picture))
        checks = check_aim(picture, board.quads) if board.doubts or not board.cards else []
        advice = tuple(check.advice for check in checks if check.advice)
        jpeg = encode_jpeg(picture.pixels, _LONGEST_SIDE, _QUALITY)
        # Another model may find the cards in another order, so each is named after its place.
        source, size = hashlib.sha256(jpeg).hexdigest()[:10], (picture.width, picture.height)
        cells = (stack(board.quads).mean(axis=1) / size * _CELLS).clip(0, _CELLS).astype(int).tolist()
        names = [f"photo-{source}_{row}_{column}" for column, row in cells]
        crops = cut_out(picture, board.quads, names) if names and not is_screenshot(picture.pixels) else []
        return cls(board, advice, jpeg, offer_for(picture, board.reading), dict(zip(board.quads, crops, strict=False)))

    def corrected(self, position: int, said: SeenCard) -> Self:
        """With what a person says is at this one of `board.quads`. Another card of that name is then in doubt."""
        reading, said = self.board.reading, replace(said, corners=self.board.quads[position])
        cards = [
            replace(seen, confidence=min(seen.confidence, 0.5), doubts=(Doubt.DUPLICATE,))
            if seen.card == said.card
            else seen
            for seen in reading.cards
        ]
        cards[position : position + 1] = [said]
        unread = {corners: why for corners, why in reading.why_unread.items() if corners != said.corners}
        reading = replace(reading, cards=tuple(cards), unread=tuple(unread), unread_doubts=tuple(unread.values()))
        board = board_of(reading)
        return replace(self, board=board, advice=self.advice if board.doubts else ())

    def describe(self, name: str, hints: int | None) -> messages.Photo:
        """With `hints`, only so many cards of one set are given away, and not how many sets there are."""
        reading = self.board.reading
        words, sets = headline(reading), reading.sets[:_MOST_SETS_LISTED]
        lit = sets[0][:hints] if sets else ()
        if hints is not None and reading.verdict == Verdict.SETS:
            words = f"Hint {hints} of 3" if hints else f"There is a set among {counted(len(reading.cards), 'card')}"
            sets = ()
        notes = [*doubts(reading), *self.advice, *(f"Warning: {warning}." for warning in reading.warnings)]
        if sets and len(sets) < len(reading.sets):
            notes.append(f"The first {len(sets)} sets are listed.")
        return {
            "id": name,
            "verdict": reading.verdict,
            "headline": words,
            "notes": notes,
            "board": describe_board(self.board),
            "offer": self.offer,
            "hints": hints,
            "lit": lit,
            "sets": [{"name": set_name(number), "cards": members} for number, members in enumerate(sets)],
        }

    def annotated(self) -> bytes:
        """What `solve --out` saves."""
        return encode_marked(annotate(decode_picture(io.BytesIO(self.jpeg)).pixels, self.board.reading), ".jpg")
