"""How far the labelling has come, in words for someone who knows no machine learning."""

from setsight.dataset.folders import FEWEST_CARDS, FEWEST_PICTURES, missing_values, source_of
from setsight.errors import DatasetError
from setsight.game.words import NAMED
from setsight.teach.install import OR_FORCE
from setsight.teach.labelling import Labelling
from setsight.teach.suggestions import Proposal
from setsight.vision.wording import counted

_SECOND_PICTURE = "a second picture, to check the result on"
_TITLES = {"color": "colour"}


def is_doubtful(proposal: Proposal) -> bool:
    return proposal.card is not None and not proposal.trusted


def named_words(labelling: Labelling) -> dict[str, list[str]]:
    """By attribute, the words that a person has used. The others are stand-ins."""
    labels = [
        labelling.words.label(proposal.card) for proposal in labelling.proposals if proposal.named and proposal.card
    ]
    return {
        name: [word for word in getattr(labelling.words, name) if any(getattr(label, name) == word for label in labels)]
        for name in NAMED
    }


def lacking(labelling: Labelling) -> str | None:
    """Why there is too little to train on, if there is."""
    if not labelling.proposals:
        return "There are no cards yet. Add pictures of them."
    cards = {proposal.card for proposal in labelling.proposals if proposal.card and proposal.trusted}
    remedy = "add pictures of more cards"
    remedy = (
        f"Check the doubtful cards, or {remedy}" if any(map(is_doubtful, labelling.proposals)) else remedy.capitalize()
    )
    if len(cards) < FEWEST_CARDS:
        return f"Training needs {FEWEST_CARDS} different cards, and has {len(cards)}. {remedy}."
    absent = missing_values(cards, labelling.words)
    return f"Training needs a card with {_listed(absent)}. {remedy}." if absent else None


def check_enough(labelling: Labelling, force: bool) -> None:
    """Raises DatasetError if training would be refused for too little data."""
    if reason := lacking(labelling):
        raise DatasetError(reason)
    if _lacks_a_picture(labelling) and not force:
        raise DatasetError(f"training needs {_SECOND_PICTURE}: add one{OR_FORCE}")


def still_to_do(labelling: Labelling) -> str | None:
    """None once no card is doubtful, every label fits, every value is named, and training can start."""
    unnamed = [counted(left, _TITLES.get(name, name)) for name, left in labelling.unnamed.items() if left]
    doubtful = sum(map(is_doubtful, labelling.proposals))
    steps = [f"name {_listed(unnamed)}"] if unnamed else []
    steps += [f"check {counted(doubtful, 'doubtful card')}"] if doubtful else []
    if disputed := len(labelling.disputed):
        steps.append(f"check {counted(disputed, 'label')} that may be wrong")
    if _lacks_a_picture(labelling):
        steps.append(f"add {_SECOND_PICTURE}")
    return lacking(labelling) or (f"Still to do: {'; '.join(steps)}." if steps else None)


def _lacks_a_picture(labelling: Labelling) -> bool:
    crops = [crop for proposal in labelling.proposals if proposal.card for crop in proposal.crops]
    return len({source_of(labelling.store.paths[crop]) for crop in crops}) < FEWEST_PICTURES


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
