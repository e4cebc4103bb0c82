"""A reading in words, the same in the terminal and on the annotated picture."""

from string import ascii_uppercase

from setsight.vision.reading import Reading, Verdict

_MOST_NAMED = 6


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
    """A sentence for each kind of thing that could not be read."""
    sentences = []
    unsure = [str(number) for number, seen in enumerate(reading.cards, 1) if not seen.sure]
    if len(unsure) > _MOST_NAMED:
        sentences.append(f"Not sure of {len(unsure)} cards.")
    elif unsure:
        sentences.append(f"Not sure of card{'s' * (len(unsure) > 1)} {', '.join(unsure)}.")
    if reading.unread:
        places = dict.fromkeys(_place(reading, *map(sum, zip(*quad, strict=True))) for quad in reading.unread)
        sentences.append(f"Cannot read {counted(len(reading.unread), 'possible card')} ({', '.join(places)}).")
    return sentences


def _place(reading: Reading, sum_x: float, sum_y: float) -> str:
    """The ninth of the picture that holds the centre of four corners."""
    row = ("top", "", "bottom")[min(2, max(0, int(3 * sum_y / 4 / reading.height)))]
    column = ("left", "", "right")[min(2, max(0, int(3 * sum_x / 4 / reading.width)))]
    return f"{row} {column}".strip() or "middle"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
