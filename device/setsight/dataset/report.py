"""An evaluation as JSON and as text."""

from collections.abc import Iterator
from typing import Any

from setsight.dataset.evaluation import Evaluation
from setsight.files import printable
from setsight.game import ATTRIBUTES
from setsight.game.words import Words

_MOST_LISTED = 20


def to_dict(result: Evaluation) -> dict[str, Any]:
    def confusion(attribute: str) -> dict[Any, dict[Any, int]]:
        values, rows = ATTRIBUTES[attribute], result.confusion(attribute)
        return {value: dict(zip(values, row, strict=True)) for value, row in zip(values, rows, strict=True)}

    return {
        **result.counts,
        "attributes": result.right_by_attribute,
        "per_card": {str(card): {"cards": crops, "right": right} for card, (right, crops) in result.per_card.items()},
        "confusion": {attribute: confusion(attribute) for attribute in ATTRIBUTES},
        "mistakes": [
            {"file": str(m.crop.path), "label": str(m.crop.card), "read": str(m.read), "confidence": m.confidence}
            for m in result.mistakes
        ],
    }


def to_text(result: Evaluation, words: Words) -> str:
    parts = [_totals(result), *(_confusion_table(result, attribute, words) for attribute in ATTRIBUTES)]
    if result.mistakes:
        parts += [_cards_with_mistakes(result, words), _mistakes(result, words)]
    return "\n\n".join("\n".join(lines) for lines in parts)


def _totals(result: Evaluation) -> Iterator[str]:
    counts = result.counts
    for name, right in {"cards": counts["right"], **result.right_by_attribute}.items():
        yield f"{name:<7}{right:>6} of {counts['cards']} right  {right / counts['cards']:.2%}"
    yield f"{counts['sure_wrong']} sure but wrong, {counts['unsure_right']} right but unsure"


def _confusion_table(result: Evaluation, attribute: str, words: Words) -> Iterator[str]:
    values = {**ATTRIBUTES, **words.to_dict()}
    width = max(len(str(value)) for row in values.values() for value in row) + 2
    rows = zip(values[attribute], result.confusion(attribute), strict=True)
    for title, cells in [(f"{attribute} read as", values[attribute]), *((f"  {value}", row) for value, row in rows)]:
        yield title.ljust(max(width, len("number read as"))) + "".join(f"{cell:>{width}}" for cell in cells)


def _cards_with_mistakes(result: Evaluation, words: Words) -> Iterator[str]:
    """The worst first."""
    scores = [(str(words.label(card)), right, crops) for card, (right, crops) in result.per_card.items()]
    flawed = sorted((score for score in scores if score[1] < score[2]), key=lambda score: score[1] / score[2])
    width = max(len(label) for label, _, _ in flawed)
    yield f"Cards with mistakes: {len(flawed)} of {len(scores)}"
    for label, right, crops in flawed:
        yield f"  {label:<{width}}{right:>5} of {crops} right  {right / crops:.0%}"


def _mistakes(result: Evaluation, words: Words) -> Iterator[str]:
    yield f"Mistakes: {len(result.mistakes)}"
    for mistake in result.mistakes[:_MOST_LISTED]:
        yield f"  {printable(str(mistake.crop.path))}: read as {words.label(mistake.read)} ({mistake.confidence:.0%})"
    if len(result.mistakes) > _MOST_LISTED:
        yield f"  and {len(result.mistakes) - _MOST_LISTED} more; --json lists them all"
