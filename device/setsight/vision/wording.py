"""A reading in words, the same in the terminal and on the annotated picture."""

from collections import Counter
from collections.abc import Collection
from string import ascii_uppercase

from setsight.vision.reading import Doubt, Reading, SeenCard, Verdict

_MOST_NAMED = 6
_PHRASES = {
    Doubt.DUPLICATE: "appears twice",
    Doubt.COVERED: "may be partly covered",
    Doubt.CUT_OFF: "may be cut off by the picture's edge",
    Doubt.GLARE: "may have lost a symbol to glare",
    Doubt.OVER_EXPOSED: "may be over-exposed",
    Doubt.BLURRED: "may be too blurred",
    Doubt.NUMBER: "may have another number of symbols",
    Doubt.COLOR: "may have another colour",
    Doubt.FILL: "may have another fill",
    Doubt.SHAPE: "may have another shape",
    Doubt.NOT_A_CARD: "may be something other than a card",
    Doubt.UNKNOWN_DECK: "may be of a deck that the model does not know",
}


def set_name(position: int) -> str:
    """A, B, ... Z, AA, AB: cards are numbered, so sets are lettered."""
    rest, letter = divmod(position, len(ascii_uppercase))
    return (set_name(rest - 1) if rest else "") + ascii_uppercase[letter]


def headline(reading: Reading) -> str:
    cards = counted(len(reading.cards), "card")
    match reading.verdict:
        case Verdict.SETS:
            return f"{counted(len(reading.sets), 'set')} among {cards}"
        case Verdict.NO_SET:
            return f"No set among {cards}: deal three more"
        case Verdict.UNSURE:
            return "Not sure whether there is a set"
        case Verdict.NO_CARDS:
            return "No cards found"


def doubts(reading: Reading) -> list[str]:
    """Sentences that say what could not be read, and why."""
    unsure = {number: seen for number, seen in enumerate(reading.cards, 1) if not seen.sure}
    sentences = [f"Not sure of {_numbered(unsure)}."] if unsure else []
    twins = Counter(str(seen) for seen in reading.cards)
    for name in dict.fromkeys(str(seen) for seen in unsure.values() if twins[str(seen)] > 1):
        copies = [number for number, seen in enumerate(reading.cards, 1) if str(seen) == name]
        times = "twice" if len(copies) == 2 else f"{len(copies)} times"
        sentences.append(f"The {name} appears {times}: {_numbered(copies)}.")
    for doubt, phrase in _PHRASES.items():
        if doubt != Doubt.DUPLICATE and (numbers := [n for n, seen in unsure.items() if doubt in seen.doubts]):
            sentences.append(f"{_numbered(numbers).capitalize()} {phrase}.")
    if reading.unread:
        places = dict.fromkeys(_place(reading, *map(sum, zip(*quad, strict=True))) for quad in reading.unread)
        sentences.append(f"Cannot read {counted(len(reading.unread), 'possible card')} ({', '.join(places)}).")
    return sentences


def why_unsure(seen: SeenCard) -> str:
    """Such as "may be partly covered", to follow the card's name."""
    return " and ".join(_PHRASES[doubt] for doubt in seen.doubts[:2]) or "may be misread"


def _numbered(numbers: Collection[int]) -> str:
    if len(numbers) > _MOST_NAMED:
        return f"{len(numbers)} cards"
    return f"card{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _place(reading: Reading, sum_x: float, sum_y: float) -> str:
    """The ninth of the picture that holds the centre of four corners."""
    row = ("top", "", "bottom")[min(2, max(0, int(3 * sum_y / 4 / reading.height)))]
    column = ("left", "", "right")[min(2, max(0, int(3 * sum_x / 4 / reading.width)))]
    return f"{row} {column}".strip() or "middle"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
