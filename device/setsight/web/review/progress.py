"""How far a lesson has come, in words for someone who knows no machine learning."""

from setsight.dataset.lesson import Lesson, Proposal
from setsight.game import ATTRIBUTES
from setsight.game.words import NAMED

FEWEST_CARDS = 18
_TITLES = {"color": "colour"}


def is_doubtful(proposal: Proposal) -> bool:
    return proposal.card is not None and not proposal.trusted


def named_words(lesson: Lesson) -> dict[str, list[str]]:
    """By attribute, the words that a person has used. The others are stand-ins."""
    labels = [lesson.words.label(proposal.card) for proposal in lesson.proposals if proposal.named and proposal.card]
    return {
        name: [word for word in getattr(lesson.words, name) if any(getattr(label, name) == word for label in labels)]
        for name in NAMED
    }


def lacking(lesson: Lesson) -> str | None:
    """Why there is too little to train on, if there is."""
    labels = {lesson.words.label(proposal.card) for proposal in lesson.proposals if proposal.card and proposal.trusted}
    remedy = "give setsight teach pictures of more cards"
    remedy = (
        f"Check the doubtful cards, or {remedy}" if any(map(is_doubtful, lesson.proposals)) else remedy.capitalize()
    )
    if len(labels) < FEWEST_CARDS:
        return f"Training needs {FEWEST_CARDS} different cards, and has {len(labels)}. {remedy}."
    absent = [
        f"the {_TITLES.get(name, name)} {value}"
        for name, values in (ATTRIBUTES | lesson.words.to_dict()).items()
        for value in values
        if all(getattr(label, name) != value for label in labels)
    ]
    return f"Training needs a card with {_listed(absent)}. {remedy}." if absent else None


def still_to_do(lesson: Lesson) -> str | None:
    """None once no card is doubtful, every value is named, and training can start."""
    unnamed = [
        _counted(left, _TITLES.get(name, name))
        for name, words in named_words(lesson).items()
        if (left := len(ATTRIBUTES[name]) - len(words))
    ]
    doubtful = sum(map(is_doubtful, lesson.proposals))
    steps = [f"name {_listed(unnamed)}"] if unnamed else []
    steps += [f"check {_counted(doubtful, 'doubtful card')}"] if doubtful else []
    return lacking(lesson) or (f"Still to do: {'; '.join(steps)}." if steps else None)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
