"""Draws the recording in `one-turn/`. Delete that folder, then: python -m tests.recordings.make"""

from contextlib import closing
from pathlib import Path

from harness.stories import EXTRA, Story, centre
from setsight import Card
from setsight.sources.frame import Frame
from setsight.sources.recording import Recorder

ONE_TURN = Path(__file__).with_name("one-turn")


def main():
    """Twelve cards with no set, beside two piles. Three more are dealt, with a pause after the first."""
    story = Story(size=(800, 450), surface="plain")
    story.table.pile(None, -3 - 1j, 1.5)
    story.table.pile(Card(1, "purple", "open", "diamond"), -3 + 1j, 1.2)
    story.film(2)
    story.film(palm=centre((1, 4)))
    story.put((0, 4), EXTRA[2])
    story.film(3)
    story.film(palm=centre((2, 4)))
    story.put((1, 4), EXTRA[1])
    story.put((2, 4), EXTRA[0])
    story.film(3)
    with closing(Recorder(ONE_TURN)) as recorder:
        for number, picture in enumerate(story.pictures):
            recorder.add(Frame(picture, number, number / 10), "drawn")


if __name__ == "__main__":
    main()
