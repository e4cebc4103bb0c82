"""A puzzle is an optional count, and then a line of 12 cards for each board."""

from collections.abc import Iterable, Iterator

from setsight.game.notation import NotationError, read_cards, split
from setsight.game.solver import search

BOARD_SIZE = 12
LONGEST_LINE = 10_000


def count_sets_by_board(lines: Iterable[str]) -> Iterator[int]:
    """The number of sets on each board. The counts are the whole answer only if the iterator ends with no error."""
    promised, count_line, boards = 0, 0, 0
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise NotationError(f"line {number}: too long to be a board of {BOARD_SIZE} cards")
        if not boards and not count_line and (count := _read_count(line)) is not None:
            promised, count_line = count, number
            continue
        try:
            cards = read_cards(line)
        except NotationError as error:
            raise NotationError(f"line {number}: {error}") from error
        if not cards:
            continue
        if len(cards) != BOARD_SIZE:
            raise NotationError(f"line {number}: a board has {BOARD_SIZE} cards, but this has {len(cards)}")
        boards += 1
        yield len(list(search([card.place for card in cards])))
    if count_line and promised != boards:
        raise NotationError(f"line {count_line}: the count is {promised}, but the number of boards is {boards}")
    if not count_line and not boards:
        raise NotationError("there are no boards")


def _read_count(line: str) -> int | None:
    digits = "".join(split(line))  # Joined, for a count such as 100,000.
    return int(digits) if digits.isdecimal() and len(digits) < 20 else None
