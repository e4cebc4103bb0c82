"""The games 24 and 36: reach a target with + - * / and brackets, using each number once."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, gcd

from setsight.game.notation import NotationError, quoted

MOST_NUMBERS = 7
FACE_CARDS = {"A": 1, "J": 11, "Q": 12, "K": 13}

Hand = tuple[int, ...]
"""Numbers in ascending order."""
Ratio = tuple[int, int]
"""In lowest terms, with a positive denominator: as exact as a Fraction, and several times quicker."""

_LARGEST_LISTED = 4  # Four cards reach about a thousand values, and five reach tens of thousands.
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,18}")


def find_expression(target: int, numbers: Sequence[int]) -> str | None:
    """One way to reach `target` from 1 to 7 numbers, none negative. No pair of its brackets can be left out."""
    expression = _search(tuple(sorted(numbers)), (target, 1))
    if expression is None:
        return None
    while shorter := next((text for text in _without_a_bracket(expression) if _equals(text, target)), None):
        expression = shorter
    return expression


def hands_reaching(target: int, size: int, top: int) -> Iterator[bool]:
    """For each hand of `size` cards from 1 to `top`, whether it reaches `target`."""
    for hand in combinations_with_replacement(range(1, top + 1), size):
        yield _search(hand, (target, 1)) is not None


@dataclass(frozen=True)
class HandTally:
    top: int
    cards: int
    hands: int
    reach: dict[int, int]
    """For each target, how many of the hands reach it."""


def tally_hands(
    targets: Sequence[int], sizes: Sequence[int], tops: Sequence[int], report: Callable[[float], None]
) -> list[HandTally]:
    """A tally for each highest card and size of hand. `report` is told the share that is done."""
    tallies = [
        HandTally(top, size, comb(top + size - 1, size), dict.fromkeys(targets, 0))
        for top, size in product(tops, sizes)
    ]
    done, total = 0, len(targets) * sum(tally.hands for tally in tallies)
    for target, tally in product(targets, tallies):
        for reached in hands_reaching(target, tally.cards, tally.top):
            tally.reach[target] += reached
            done += 1
            report(done / total)
    return tallies


def _search(hand: Hand, target: Ratio) -> str | None:
    """Work back from the target: each value of a small part of the hand fixes what the rest must reach."""
    if len(hand) <= _LARGEST_LISTED and target not in _values(hand):
        return None
    if len(hand) == 1:
        return str(hand[0])
    for part, rest in _splits(hand):
        for value in _values(part):
            if value[0] == target[0] == 0:
                return f"({_search(part, value)} * ({' + '.join(map(str, rest))}))"
            for form, needed in _inverses(target, value):
                if found := _search(rest, needed):
                    return form.format(rest=found, part=_search(part, value))
    return None


def _inverses(target: Ratio, part: Ratio) -> Iterator[tuple[str, Ratio]]:
    """Each way to join the rest to the part, and what the rest must be for that to give the target."""
    (a, b), (c, d) = target, part
    yield "({rest} + {part})", _ratio(a * d - c * b, b * d)
    if c:
        yield "({rest} * {part})", _ratio(a * d, b * c)
    yield "({rest} - {part})", _ratio(a * d + c * b, b * d)
    yield "({part} - {rest})", _ratio(c * b - a * d, b * d)
    if c:
        yield "({rest} / {part})", _ratio(a * c, b * d)
    if a and c:
        yield "({part} / {rest})", _ratio(c * b, d * a)


@lru_cache(maxsize=2400)  # Room for every hand of up to four cards, ace to king.
def _values(hand: Hand) -> frozenset[Ratio]:
    if len(hand) == 1:
        return frozenset({(hand[0], 1)})
    values = set()
    for part, rest in _splits(hand):
        for a, b in _values(part):
            for c, d in _values(rest):
                ad, bc, bd = a * d, b * c, b * d
                results = (ad + bc, bd), (ad - bc, bd), (bc - ad, bd), (a * c, bd), (ad, bc), (bc, ad)
                values |= {_ratio(above, below) for above, below in results if below}
    return frozenset(values)


@lru_cache(maxsize=10_000)
def _splits(hand: Hand) -> list[tuple[Hand, Hand]]:
    """Each distinct way to part the hand in two, the smaller part first."""
    splits: list[tuple[Hand, Hand]] = []
    for size in range(1, len(hand) // 2 + 1):
        # The complements of combinations come in the opposite order.
        rests = reversed(list(combinations(hand, len(hand) - size)))
        splits += dict(zip(combinations(hand, size), rests, strict=True)).items()
    return splits


def _ratio(above: int, below: int) -> Ratio:
    common = gcd(above, below) if below > 0 else -gcd(above, below)
    return above // common, below // common


def _without_a_bracket(text: str) -> Iterator[str]:
    opened = []
    for end, char in enumerate(text):
        if char == "(":
            opened.append(end)
        elif char == ")":
            start = opened.pop()
            yield text[:start] + text[start + 1 : end] + text[end + 1 :]


def _equals(text: str, target: int) -> bool:
    try:
        return _evaluate(ast.parse(text, mode="eval").body) == target
    except ZeroDivisionError:
        return False


def _evaluate(node: ast.expr) -> Fraction:
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_evaluate(node.left), _evaluate(node.right))
    return Fraction(ast.literal_eval(node))


def read_number(token: str) -> int:
    if token.upper() in FACE_CARDS:
        return FACE_CARDS[token.upper()]
    if not _WHOLE_NUMBER.fullmatch(token):
        raise NotationError(f"{quoted(token)} is not a whole number of up to 18 digits, nor A, J, Q or K")
    if re.match(r"0\d", token):
        raise NotationError(f"{quoted(token)} starts with 0: commas part the numbers, so write 1000, not 1,000")
    return int(token)
