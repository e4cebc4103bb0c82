"""Why a game cannot go on, and what the owner can do about it."""

from enum import StrEnum

from setsight.errors import PhoneError
from setsight.phone.profile import ButtonName
from setsight.vision.screen.reader import UNKNOWN_APP

STARTING = "starting"
NO_SET_HERE = "no set here: deal more cards in the app"
NO_EFFECT = (
    "taps have no effect: clear any selection by hand, and check that the phone allows them "
    '("USB debugging (Security settings)" on some phones)'
)
_POINT_IT_OUT = "point it out {where}"


class Stop(StrEnum):
    NO_BOARD = "no-board"
    NO_APP = "no-app"
    OTHER_APP = "other-app"
    UNSURE = "unsure"
    MOVING = "moving"
    NO_EFFECT = "no-effect"
    TAPS_IGNORED = "taps-ignored"
    REFUSED = "refused"
    CARDS_STAY = "cards-stay"
    NEEDS_CONFIRM = "needs-confirm"
    NEEDS_DEAL = "needs-deal"
    BUTTON_NOT_SEEN = "button-not-seen"
    DEAL_IGNORED = "deal-ignored"
    OFF_SCREEN = "off-screen"
    COVERED = "covered"


_CAUSES = {
    Stop.NO_BOARD: "no board was found on the screen: start a game. If one is showing, teach its cards with "
    "`setsight teach NAME --source phone`",
    Stop.NO_APP: "no app is in front: unlock the phone and open the game. "
    "If it is open, run `setsight doctor --source phone`",
    Stop.OTHER_APP: "{} is no longer in front: open it, and run this again",
    Stop.UNSURE: f"unsure: {UNKNOWN_APP}",
    Stop.MOVING: "the cards never lie still: switch the app's animations off",
    Stop.NO_EFFECT: NO_EFFECT,
    Stop.TAPS_IGNORED: "the app has stopped taking taps: the game is over or paused, or a dialog is open",
    Stop.REFUSED: "the app refused {} that looked right: its cards are misread, or it plays by other rules",
    Stop.CARDS_STAY: "no other set is here, and the app still shows the cards of those that it accepted: "
    "it is a puzzle that is now solved, or it has failed to draw its new cards",
    Stop.NEEDS_CONFIRM: "a set is selected, but the app does not take it. It may be waiting for a button that "
    f"setsight does not know: {_POINT_IT_OUT}",
    Stop.NEEDS_DEAL: f"{NO_SET_HERE}. If the app has a button for that, {_POINT_IT_OUT}",
    Stop.BUTTON_NOT_SEEN: f"the profile's {{}} button is not on the screen: {_POINT_IT_OUT} again",
    Stop.DEAL_IGNORED: "no set here, and the deal button brings no more cards",
    Stop.OFF_SCREEN: "no set is in view, and more cards lie beyond the edge of the screen, which does not scroll: "
    "make the cards smaller, or turn the phone",
    Stop.COVERED: "the board has gone before the deck was spent: the game has ended, or a dialog covers it. "
    f"If a button closes the dialog, {_POINT_IT_OUT}",
}
WAITS = {
    Stop.NO_BOARD: "waiting for a board: start a game on the phone",
    Stop.NO_APP: "waiting for {} to be in front",
    Stop.OTHER_APP: "waiting for {} to be in front",
    Stop.COVERED: "waiting for the board to come back",
    Stop.MOVING: "waiting for the cards to lie still",
    Stop.UNSURE: "no set among the cards that are sure",
    Stop.NEEDS_DEAL: NO_SET_HERE,
}
"""What the player says meanwhile."""
_MENDED_BY: dict[Stop | str, ButtonName] = {
    Stop.NO_BOARD: "start",
    Stop.COVERED: "continue",
    Stop.NEEDS_CONFIRM: "confirm",
    Stop.NEEDS_DEAL: "deal",
    "confirm": "confirm",
    "deal": "deal",
}


class StoppedError(PhoneError):
    """The phone works, but what its screen shows cannot be played."""

    def __init__(self, stop: Stop, detail: str = "", watched: bool = False) -> None:
        super().__init__(_CAUSES[stop].format(detail, where="on the page" if watched else "with `setsight profile`"))
        self.stop = stop
        self.lacks = _MENDED_BY.get(detail if stop is Stop.BUTTON_NOT_SEEN else stop)
        """The button that would mend it."""
