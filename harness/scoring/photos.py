"""Scores readings of real photos against their labels."""

import runpy
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.alterations import Photo
from setsight.vision.reading import Reading

COLUMNS = ("cards", "right", "boards", "solved", "ghosts", "sure_wrong", "unsure_right", "false_claims")


class Scorer:
    """The rules of the data's own score.py."""

    def __init__(self, data: Path) -> None:
        self._rules: dict[str, Any] = runpy.run_path(str(data.parent / "tools/score.py"))

    def is_hard(self, photo: Photo) -> bool:
        return bool(self._rules["HARD"] & set(photo.labels["tags"]))

    def counts(self, photo: Photo, reading: Reading) -> Counter[str]:
        """A card that the frame cuts need not be read. To be sure and wrong about it, or to deny its set, counts."""
        counts, marks = self._rules["judge"](photo.labels, reading.to_dict())[0], photo.labels["cards"]
        if photo.cut:
            whole = [mark for index, mark in enumerate(marks) if index not in photo.cut]
            excused = photo.labels["ignore"] + [marks[index][:2] for index in photo.cut]
            lenient = self._rules["judge"]({**photo.labels, "cards": whole, "ignore": excused}, reading.to_dict())[0]
            counts["cards"], counts["right"] = lenient["cards"], lenient["right"]
        return counts

    def outcomes(self, photo: Photo, reading: Reading) -> Iterator[tuple[float, bool]]:
        """Each reported card's confidence, and whether it is right."""
        marks = photo.labels["cards"] + photo.labels["ignore"]
        points = [(x * reading.width, y * reading.height) for x, y, *_ in marks]
        matched = self._rules["match"](points, reading.to_dict()["cards"])
        for position, seen in enumerate(reading.cards):
            for words in marks[matched[position]][2:] if position in matched else ["no card"]:
                yield seen.confidence, str(seen) == words
