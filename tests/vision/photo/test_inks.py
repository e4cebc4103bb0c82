import cv2
import numpy as np

from setsight import Card
from setsight.sim.deck import draw_card
from setsight.vision.medium import PHOTOS
from setsight.vision.photo.inks import measure_inks, weigh_by_ink

BOARD = [Card(number, color, "open", "oval") for color in ("red", "green", "purple") for number in (1, 2)]
INKS, COLORLESS = measure_inks(np.array([PHOTOS.model_input(draw_card(card)) for card in BOARD]))


def colors_with_last(chances, rows=slice(None)):
    attributes = np.eye(3)[[list(card.digits) for card in BOARD]]
    attributes[-1, 1] = chances
    return weigh_by_ink(attributes[rows], INKS[rows], COLORLESS[rows])[:, 1]


def test_a_doubtful_colour_follows_the_card_whose_ink_it_shares():
    colors = colors_with_last((0.6, 0, 0.4))
    assert colors[-1, 2] > 0.9
    assert colors.argmax(axis=1).tolist() == [0, 0, 1, 1, 2, 2]


def test_an_ink_like_no_other_on_the_board_stays_in_doubt():
    assert colors_with_last((0.6, 0, 0.4), [2, 3, 5])[-1].max() < 0.7


def test_a_thin_line_is_not_ruled_out_of_a_colour_that_only_solid_cards_show():
    inks = np.array([(0.24, 0.21, 0.55), (0.11, 0.48, 0.41), (0.22, 0.3, 0.48)])
    attributes = np.eye(3)[[list(Card.parse(f"1 {name} oval").digits) for name in ("green open", "purple open") * 2]][
        :3
    ]
    attributes[2, 1] = (0, 0.5, 0.5)
    among_open = weigh_by_ink(attributes, inks, np.zeros(3, bool))[2, 1, 2]
    attributes[1, 2] = np.eye(3)[Card.parse("1 purple solid oval").digits[2]]
    assert weigh_by_ink(attributes, inks, np.zeros(3, bool))[2, 1, 2] > 3 * among_open


def test_a_line_that_has_lost_its_colour_is_not_surely_red_even_on_tinted_paper():
    grey = cv2.cvtColor(PHOTOS.model_input(draw_card(BOARD[0])), cv2.COLOR_BGR2GRAY)
    inks, colorless = measure_inks((grey[None, ..., None] // 2 + np.array([45, 65, 90])).astype(np.uint8))
    attributes = np.eye(3)[[list(BOARD[0].digits)]]
    attributes[0, 1] = (0.96, 0, 0.04)
    assert colorless.all() and not COLORLESS.any()
    assert weigh_by_ink(attributes, inks, colorless)[0, 1, 0] < 0.9
