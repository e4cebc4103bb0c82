from dataclasses import replace
from functools import partial

import pytest

from harness.owner import Owner, real_pictures
from harness.strange_decks import DECKS, by_the_dozen, photographed
from setsight.dataset.store import Store
from setsight.game import DECK
from setsight.teach.suggestions import Suggester
from setsight.vision.medium import PHOTOS
from tests.helpers import SHARED, needs_real_pictures

pytestmark = pytest.mark.slow


@needs_real_pictures
@pytest.mark.parametrize("source", ["gractang", "tinggaard", "rtpike"])
def test_real_photos_need_few_labels_and_their_repeats_are_merged(source, tmp_path):
    owner = Owner(tmp_path, real_pictures(SHARED / "data/tables/labels.json", source=source))
    owner.answer_until_enough()
    counts = owner.counts()
    assert counts["enough"] and counts["labels"] <= 12 and not counts["wrong_and_sure"]
    assert counts["cut_out"] == counts["shown"] > len(owner.labelling.proposals) == len(set(owner.truth.values()))


def test_a_deck_of_solid_cards_is_enough_and_no_true_label_is_disputed(tmp_path):
    (skin, words), solid = DECKS["hearts"], [card for card in DECK if card.fill == "solid"]
    owner = Owner(tmp_path, photographed(partial(by_the_dozen, deck=solid), skin, 3, surfaces=["dark"]), words)
    owner.answer_until_enough()
    counts = owner.counts()
    assert counts["enough"] and counts["labels"] <= 6 and not counts["wrong_and_sure"]
    owner.labelling.name({crop: owner.label_of(crop) for crop in owner.truth})
    assert not owner.labelling.disputed and not owner.labelling.unseen and len(owner.labelling.deck) == 27


def test_a_wrong_label_is_queried_at_once_and_misleads_no_other_card(hearts):
    (folder, truth), suggester = hearts, Suggester(PHOTOS)
    suggester.show(Store(folder / "dataset").paths)
    known = dict(list(truth.items())[::8])
    crop = next(crop for crop, card in truth.items() if crop not in known and card.color == "red")
    slip, before = replace(truth[crop], color="purple"), suggester.suggest(known)
    assert before.misfits(crop, slip) == {"color": 0}
    assert not any(before.misfits(other, truth[other]) for other in list(truth)[1::8])

    after = suggester.suggest(known | {crop: slip})
    assert [proposal.crops for proposal in after.disputed] == [(crop,)]
    assert all(p.card == truth[name] for p in after.proposals for name in p.crops if name != crop)
