"""What `teach` says of the labels before it trains."""

from setsight.cli.terminal import complain, printable
from setsight.errors import DatasetError
from setsight.game.words import NAMED, STANDARD_WORDS
from setsight.teach.labelling import Labelling
from setsight.vision.wording import counted
from setsight.web.review.progress import named_words

_MOST_LISTED = 12
_MOST_DISPUTED = 2


def check_labels(lesson: Labelling, places: dict[str, str], force: bool) -> None:
    """`places` tells where in a labels file each crop was named, if one was given."""
    named = [proposal for proposal in lesson.proposals if proposal.named and proposal.card]
    disputed = lesson.disputed
    for proposal in disputed:
        where = next((places[crop] for crop in proposal.crops if crop in places), proposal.crops[0])
        assert proposal.card is not None
        complain(f"warning: {where}: this card does not look like {lesson.words.label(proposal.card)}")
    if len(disputed) > max(_MOST_DISPUTED, len(named) / 4) and not force:
        advice = "cards count from left to right, then down. Mend the labels, or --force"
        raise DatasetError(f"{len(disputed)} of {len(named)} labels do not fit their cards: {advice}")
    if places and (earlier := sum(not any(crop in places for crop in proposal.crops) for proposal in named)):
        complain(
            f"note: {counted(earlier, 'earlier label')} not in the file still count: the review page can change them"
        )
    used = named_words(lesson)
    if lesson.words != STANDARD_WORDS:
        for attribute in NAMED:
            for word in set(getattr(lesson.words, attribute)) - set(used[attribute]):
                complain(f"warning: no label names the {attribute} that is now called {word}")


def summarise(lesson: Labelling) -> None:
    cards = [proposal for proposal in lesson.proposals if proposal.card]
    named, doubtful = sum(p.named for p in cards), sum(not p.trusted for p in cards)
    proposed = len(cards) - named - doubtful
    print(f"{counted(len(cards), 'card')}: {named} named, {proposed} proposed, {doubtful} left out as doubtful.")
    if unseen := [printable(str(lesson.words.label(card))) for card in lesson.unseen]:
        more = f" and {len(unseen) - _MOST_LISTED} more" * (len(unseen) > _MOST_LISTED)
        print(f"Not seen yet: {', '.join(unseen[:_MOST_LISTED])}{more}.")
    print(f"The cards are kept in {printable(str(lesson.store.folder))}", flush=True)
