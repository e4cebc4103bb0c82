"""An owner who labels cards truthfully, until teaching says that it is enough."""

import json
from collections import Counter

import cv2
import numpy as np

from setsight import Card
from setsight.dataset.store import Store, digest_of
from setsight.game.words import STANDARD_WORDS
from setsight.teach.extraction import cut_photo
from setsight.teach.labelling import Labelling
from setsight.teach.progress import still_to_do
from setsight.vision.geometry import contains
from setsight.vision.medium import PHOTOS

MOST_LABELS = 40
# A drawn card's point is its middle, so its crop is held to that.
CENTRED = 0.25


def add_crops(store, name, picture, crops):
    """Gives their names. Adding the same picture again adds nothing."""
    digest = digest_of(picture)
    return store.cut_from(digest) or [store.append(name, digest, crop) for crop in crops]


def real_pictures(labels, chosen=slice(None), source=""):
    """Each picture is its pixels, and each card with a point on it."""
    for entry in json.loads(labels.read_text())[chosen]:
        if entry["file"].startswith(source):
            pixels = cv2.imread(str(labels.parent / entry["file"]))
            size = pixels.shape[1::-1]
            yield pixels, [(Card.parse(text), np.multiply((x, y), size)) for x, y, text in entry["cards"]]


class Owner:
    """Has the cards of the pictures cut out, and knows what each one is."""

    def __init__(self, folder, pictures, words=STANDARD_WORDS, reach=1):
        """A card is cut out if its point, and no other, is within `reach` of a crop's middle. 1 is the crop's edge."""
        self.words, self.truth, self.spots, self.answered = words, {}, {}, []
        self.shown = self.cut_out = 0
        store = Store(folder)
        for number, (pixels, cards) in enumerate(pictures):
            cuts = cut_photo(pixels)
            points = np.reshape([point for _, point in cards], (-1, 2)) / pixels.shape[1::-1]
            found = set()
            for name, cut in zip(add_crops(store, str(number), pixels, [cut.crop for cut in cuts]), cuts, strict=True):
                # An owner still names a card whose crop is a little off.
                under = np.flatnonzero(contains(cut.corners[None], points, min(1, 2 * reach))[0]).tolist()
                self.truth[name] = cards[under[0]][0] if len(under) == 1 else None
                self.spots[name] = (number, *cut.corners.mean(axis=0))
                if len(under) == 1 and contains(cut.corners[None], points[under], reach).all():
                    found.add(under[0])
            self.shown, self.cut_out = self.shown + len(cards), self.cut_out + len(found)
        self.labelling = Labelling(store, PHOTOS)

    def label_of(self, crop):
        return self.truth[crop] and self.words.label(self.truth[crop])

    def answer_until_enough(self):
        """Always about the card that the page puts first. Confirming a disputed label counts as another label."""
        while still_to_do(self.labelling) and len(self.answered) < MOST_LABELS:
            disputed = self.labelling.disputed
            self.answered.append(crop := (disputed or self.labelling.proposals)[0].crops[0])
            self.labelling.name({crop: self.label_of(crop)}, insist=bool(disputed))

    def counts(self):
        labelling = self.labelling
        sure = {crop: labelling.words.label(p.card) for p in labelling.proposals if p.trusted for crop in p.crops}
        return Counter(
            shown=self.shown,
            cut_out=self.cut_out,
            no_cards=sum(card is None for card in self.truth.values()),
            labels=len(self.answered),
            enough=int(still_to_do(labelling) is None),
            wrong_and_sure=sum(label != self.label_of(crop) for crop, label in sure.items()),
            disputed=len(labelling.disputed),
        )

    def report(self):
        counts = self.counts()
        return (
            f"{counts['cut_out']} of {counts['shown']} cards cut out, and {counts['no_cards']} other things; "
            f"{'enough' if counts['enough'] else 'not enough'} after {counts['labels']} labels; "
            f"{counts['wrong_and_sure']} wrong and sure; {counts['disputed']} disputed"
        )
