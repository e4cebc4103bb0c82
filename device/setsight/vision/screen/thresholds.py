"""The tuned numbers of a screenshot's read, stage by stage."""


class Rectangles:  # rectangles.py
    WORKING_AREA, FINE_AREA = 300_000, 1_500_000
    # In pixels of the working copy. On a card with a shorter side, symbols run into the edge.
    SMALL_CARD = 42
    # Out of 255: a white card's faint shadow, a plain edge, and an edge among compression noise.
    EDGE_STRENGTHS = (2, 9, 36)
    SHORTEST_SIDE = 18
    # In pixels of the picture itself.
    LEAST_PIXELS = 4
    MOST_ELONGATED = 3
    # The length and depth of the least that can show of a card that is cut off.
    STRIP = (60, 7)
    # As a logarithm. A selection frame takes this much from a card, or an app enlarges it by this much.
    SAME_SIZE = 0.22
    OVERLAP = 0.05
    # Cards side by side fill more than this share of the box around them, and the symbols of a card less.
    TILED = 0.85
    # A tall symbol can cut its card in halves that fill it too, but only a third of the cards have a single symbol.
    MOST_TILED = 0.8
    MOST_TILES = 400
    MOST_IN_A_GRID = 100


class Redraw:  # face.py
    # As shares of the card's shorter side. Frames end and symbols begin at about the depth where paper is looked for.
    PAPER_DEPTH, MARGIN_DEPTH, CORNER_RADIUS, SMEAR = 0.115, 0.045, 0.22, 0.025
    # Out of 255.
    FAINTEST_INK, FRAME_CONTRAST = 10, 14
    MOST_ZOOM, MOST_ELONGATED = 2.6, 10
    SYMBOLS_FILL = (0.9, 0.84)


class Tiles:  # pipeline.py, reader.py and selection.py
    GROUPS_TRIED = 6
    CLEARLY_A_CARD = 0.99
    ODDS_IN_A_GRID = 60
    # The share of its outline that shows, for a place beyond the grid to hold a card that cannot be read.
    OUTLINED = 0.6
    THUMBNAIL, FRAME = (24, 24), 0.14
    # Out of 255.
    UNCHANGED, SAME_PAPER = 12, 14
    # Out of 255: more than a video's ringing beside a card that has changed.
    CHANGED = 24
    # In pixels: a box is only this exact.
    MARGIN = 2
    # Into the place of a further row or column, as a share of a card. A clock or a score lies further out.
    REACH = 0.12
    DOUBTED = 0.5
    REPEATS_BEFORE_A_FRESH_READ = 2
    # In pixels of a card's box.
    MISPLACEMENT = 1.3
    # Out of 255.
    OTHER_RIM, OTHER_PAPER = 30, 10
    MOST_SELECTED = 3
    # The least and the most that a selected card is lifted, as shares of its height.
    LIFT = (0.015, 0.2)
    # A border in the card's own ink has so much colour, out of 255, and this cosine with the ink's hue.
    COLORED_RIM, SAME_HUE = 10, 0.96


class Cuts:  # cuts.py
    # A card that shows less of its width or height is cut off. One that shows more has lost only margin.
    SHOWN = 0.86
    # As shares of the card's shorter side: how well edges must line up, and how far to each side an edge is looked for.
    IN_LINE, RIM = 0.08, 0.05
    # An edge has this share of the contrast that the cards' edges have, and so much out of 255.
    FAINTER, FAINTEST = 0.4, 3
    # As a share of what shows.
    LEAST_PAPER = 0.2


class Contrasts:  # contrasts.py
    DOUBTFUL = 0.5
    # A card of this confidence speaks for those whose symbols are as large, to within this logarithm.
    CLEAR, SAME_EXTENT = 0.98, 0.12
    # Cards with a fourth value.
    MOST_ODD = 2
    # As logarithms. A name that was given before outweighs any vote.
    LEAST_VOTE, MEMORY = -7, 8
    REMEMBERED, FULL_BOARD = 12, 9


class Naming:  # naming.py
    # In degrees of hue. Between the two, only the network's word makes two inks of them.
    SAME_INK, OTHER_INK = 11, 25
    # Colour over darkness, below which ink is black or grey.
    COLORLESS = 0.12
    TINTED_PAPER, PAPER_AS_INK = 8, 20
    CERTAIN, DOUBTFUL = 0.9995, 0.5
    # The network's very small probabilities are not reliable enough to multiply.
    LEAST_CHANCE = 1e-3
    # How far the rest of the board speaks against a card's having a fourth shape.
    FOURTH_SHAPE = 0.05
    EVEN, UNEVEN = 0.7, 0.5
    # Against the boldest card of the same colour and paper.
    TINT, FULL = 0.7, 0.85
    ODDS = 200
