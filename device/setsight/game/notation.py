"""Cards as people type them: `2 green striped oval`, `2sgo` or `3tSg`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from setsight.errors import SetsightError
from setsight.game.card import ATTRIBUTES, DECK, NUMBER_WORDS, Card


class NotationError(SetsightError):
    """Typed text that is not the cards or numbers that were asked for."""


@dataclass(frozen=True)
class Notation:
    name: str
    symbols: Mapping[str, Sequence[Any]]
    """The attributes in the order they are written, each with its values in the order of ATTRIBUTES."""
    words: Mapping[str, Sequence[Any]]
    separator: str = ""

    def write(self, card: Card) -> str:
        digits = dict(zip(ATTRIBUTES, card.digits, strict=True))
        return self.separator.join(str(symbols[digits[attribute]]) for attribute, symbols in self.symbols.items())


WORDS = Notation("word", ATTRIBUTES, ATTRIBUTES, " ")
_EUROPEAN_WORDS = ATTRIBUTES | {"shape": ("rectangle", "oval", "wave")}
EUROPEAN = Notation("word", _EUROPEAN_WORDS, _EUROPEAN_WORDS, " ")
SHORT = Notation("short", {"number": "123", "fill": "fso", "color": "rgp", "shape": "dos"}, ATTRIBUTES)
PUZZLE = Notation(
    "puzzle",
    {"number": "123", "shape": "sct", "fill": "SLO", "color": "rgb"},
    {
        "number": (1, 2, 3),
        "color": ("red", "green", "blue"),
        "fill": ("solid", "lined", "outline"),
        "shape": ("square", "circle", "triangle"),
    },
)


class TypedCard(NamedTuple):
    """A card, by its place in DECK, and the notation that it came in."""

    place: int
    notation: Notation

    def __str__(self) -> str:
        return self.notation.write(DECK[self.place])


_COMPACT = {form.write(card).lower(): TypedCard(card.index, form) for form in (SHORT, PUZZLE) for card in DECK}
_SYNONYMS = {
    "purple": ("violet",),
    "solid": ("filled", "full"),
    "striped": ("stripe", "shaded", "hatched", "stippled", "dotted"),
    "open": ("empty", "hollow", "outline", "outlined"),
    "diamond": ("rectangle", "rhombus"),
    "oval": ("pill", "capsule", "ellipse"),
    "squiggle": ("wave", "peanut"),
}
_ATTRIBUTE_OF = {value: attribute for attribute, values in ATTRIBUTES.items() for value in values}
_VALUES = {word: value for value in _ATTRIBUTE_OF for word in (value, *_SYNONYMS.get(value, ()))}
_TOKEN = re.compile(r"""[^\s,;|"'\u2018-\u201d\u200b\ufeff]+""")
_LONGEST_QUOTE = 40
_MOST_SLIPS = 2
_EXAMPLES = "write it like '2 green striped oval', 2sgo or 3tSg"


def split(text: str) -> list[str]:
    """The words of `text`, whatever separates or quotes them."""
    return _TOKEN.findall(text)


def quoted(text: str) -> str:
    """For an error message, which must stay short even if the text is a whole binary file."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def read_cards(text: str) -> list[TypedCard]:
    """Distinct cards of one deck, in any letter case."""
    tokens = split(text.replace("-", " "))[::-1]
    cards, in_words = [], None
    while tokens:
        token = tokens.pop()
        if compact := _COMPACT.get(token.lower()):
            cards.append(compact)
        elif _starts_a_card(token):
            words, in_words = [token], in_words or _word_notation(tokens)
            while tokens and len(words) < len(ATTRIBUTES) and not _starts_a_card(tokens[-1]):
                words.append(tokens.pop())
            cards.append(TypedCard(_read_words(words).index, in_words))
        else:
            raise NotationError(f"{quoted(token)} is not a card: {_advice(token.lower(), split(text))}")
    _check_together(cards)
    return cards


def read_card(text: str) -> Card:
    if len(cards := read_cards(text)) != 1:
        raise NotationError(f"{quoted(text)} is {'several cards' if cards else 'not a card'}: {_EXAMPLES}")
    return DECK[cards[0].place]


def broken_rules(cards: Sequence[Card], notation: Notation) -> list[str]:
    """Why three cards are no set: a phrase for each attribute that is neither all the same nor all different."""
    reasons = []
    for position, attribute in enumerate(ATTRIBUTES):
        values = Counter(notation.words[attribute][card.digits[position]] for card in cards)
        if len(values) == 2:
            (pair, _), (odd, _) = values.most_common()
            reasons.append(f"{attribute}: two are {pair}, one is {odd}")
    return reasons


def _starts_a_card(token: str) -> bool:
    """A wrong number starts one too, so that the error can name it. Four digits are nearer to a compact card."""
    return token.lower() in NUMBER_WORDS or (token.isdecimal() and len(token) < len(ATTRIBUTES))


def _value_of(word: str) -> str | None:
    return _VALUES.get(word.lower()) or _VALUES.get(word.lower().removesuffix("s"))


def _word_notation(tokens: list[str]) -> Notation:
    """Someone who names only the European deck's shapes is answered in them."""
    shapes = {token.lower().removesuffix("s") for token in tokens} - {"oval"}
    is_european = shapes & {*EUROPEAN.words["shape"]} and not shapes & {*ATTRIBUTES["shape"]}
    return EUROPEAN if is_european else WORDS


def _read_words(words: list[str]) -> Card:
    """The number, and then the other attributes in any order."""
    problem = f"{quoted(' '.join(words))} is not a card"
    values: dict[str, Any] = {"number": NUMBER_WORDS.get(words[0].lower()) or int(words[0])}
    if values["number"] not in ATTRIBUTES["number"]:
        raise NotationError(f"{problem}: {words[0]} is not a number: use {_either(ATTRIBUTES['number'])}")
    values |= {_ATTRIBUTE_OF[value]: value for word in words[1:] if (value := _value_of(word))}
    unknown = [word for word in words[1:] if not _value_of(word)]
    for attribute, choices in ATTRIBUTES.items():
        if attribute not in values:
            fault = f"{quoted(unknown[0])} is not a {attribute}: use" if unknown else f"it needs a {attribute},"
            raise NotationError(f"{problem}: {fault} {_either(choices)}")
    return Card(**values)


def _advice(token: str, neighbours: list[str]) -> str:
    """About the notation that the token is nearest to. If both are as near, the other cards may tell which is meant."""
    if len(token) != len(ATTRIBUTES) or not token[0].isdigit():
        return _EXAMPLES
    faults = [(form, _wrong_attributes(token, form)) for form in (SHORT, PUZZLE)]
    if (fewest := min(len(wrong) for _, wrong in faults)) > _MOST_SLIPS:
        return _EXAMPLES
    nearest = [(form, wrong) for form, wrong in faults if len(wrong) == fewest]
    in_use = [_COMPACT[word].notation for word in map(str.lower, neighbours) if word in _COMPACT]
    meant = [(form, wrong) for form, wrong in nearest if form in in_use] or nearest
    return "; ".join(_rule(form, wrong) for form, wrong in meant)


def _wrong_attributes(token: str, form: Notation) -> list[str]:
    places = zip(token, form.symbols.items(), strict=True)
    return [attribute for letter, (attribute, symbols) in places if letter not in "".join(symbols).lower()]


def _rule(form: Notation, attributes: list[str]) -> str:
    choices = " and ".join(f"the {attribute} is {_either(form.symbols[attribute])}" for attribute in attributes)
    return f"in {form.name} notation ({', '.join(form.symbols)}) {choices}"


def _either(choices: Sequence[Any]) -> str:
    return "{}, {} or {}".format(*choices)


def _check_together(cards: list[TypedCard]) -> None:
    seen = set()
    for card in cards:
        if (card.notation is PUZZLE) != (cards[0].notation is PUZZLE):
            raise NotationError(f"'{cards[0]}' and '{card}' do not mix: puzzle cards have other shapes and colors")
        if card.place in seen:
            raise NotationError(f"'{card}' is repeated: the deck has one of each card")
        seen.add(card.place)
