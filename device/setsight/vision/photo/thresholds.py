"""The tuned numbers of a photo's read, stage by stage. `benchmarks.ablation` shows what each stage is worth."""


class Contours:  # proposals/contours.py
    # Sizes are in pixels of a working copy, which has the same area whatever the camera.
    WORKING_AREA = 1152 * 648
    OVERVIEW_AREA = WORKING_AREA // 9
    SMALLEST_AREA = 55
    FEWEST_POINTS = 24
    RIM_POINTS = 32
    # Perimeter squared over area; a circle has about 10.
    ROUGHEST, ROUGHEST_IF_ODD = 45, 70
    # How much darker than its neighbourhood a pixel must be, out of 255.
    FAINT, PLAIN, CROSSED_BY_SHADOW = 9, 24, 56
    BLURRED_CONTRAST = 20
    FAINTEST_INK = 12
    # How many times its average contrast a texture reaches.
    TEXTURE_PEAKS = 4


class Outline:  # proposals/outline.py
    SMALLEST_CARD = 700
    MOST_ELONGATED = 4.0
    # The cosine of 30 degrees: sides closer in direction than this are one side.
    SAME_DIRECTION = 0.87
    # A shape's area over its hull's, and the hull's over the fitted quad's.
    LEAST_CONVEX, FILLED = 0.85, (0.9, 1.06)
    # In card sides: how far a side may bend, and how near two outlines of one card are.
    STRAIGHTNESS, SAME = 0.012, 0.12


class Ink:  # proposals/ink.py
    MOST_SYMBOLS = 500
    # How many times more lopsided a taught deck's symbols may be.
    ODD_ALLOWANCE = 10
    # Between the standard deck and the European edition.
    PITCHES_PER_CARD = 3.65
    PITCH_PER_SYMBOL_WIDTH = 1.3
    SYMBOL_LENGTHS_ACROSS = 1.42
    # A lone symbol this round may be seen at a steep angle, so its card could lie either way.
    ROUNDISH = 1.35
    MOST_LONE_SYMBOLS = 60
    # The limits of a symbol's shape, and of the light in and around it.
    ELONGATED, COMPACT, COMPACT_IF_ODD, LOPSIDED = 6, 0.78, 0.4, 0.22
    LIGHTEST, DARKEST_PAPER, UNEVEN = 1.15, 0.2, 0.3
    # A reach in symbol sizes and a ratio of sizes: for two symbols of one card, and for one symbol found twice.
    NEIGHBOURS, SAME = (9, 1.35), (0.6, 1.7)
    # The limits of a run. In standard deviations, touching symbols are about 4 apart, and those of two cards over 7.
    GAP, UNLIKE, CROSSWISE, CROOKEDNESS = (3.6, 7.6), 2.2, 1.12, 0.14


class Residual:  # proposals/residual_ink.py
    # How far red and green differ, out of 255: in pale ink, and in ink on paper that coloured light has tinted.
    COLORFULNESS = (7, 24)
    # How much darker than the paper beside it ink is, out of 255; and in card lengths, a span wider than any symbol.
    DARKNESS, WIDER_THAN_A_SYMBOL = (15, 30), 0.3
    # Against the cards already read: paper in deep shade, and paper that is lit.
    SHADED_PAPER, LIT_PAPER = 0.2, 0.35
    # As shares of a card's area: from a piece of one symbol to three run together.
    SMALLEST_INK, LARGEST_INK = 0.02, 0.5
    # Perimeter squared over area; a circle has about 10.
    ROUGHEST = 45
    # Area over perimeter, in pixels, of a line that encloses nothing.
    LINE_WIDTH = 1.2
    # In card widths.
    SYMBOL_LENGTHS = (0.45, 1.0)
    MOST_COLORED, MOST_DARK = 12, 8


class Ends:  # proposals/card_ends.py
    # Against the paper of the cards nearby.
    DARKEST = 0.75
    # How far a card's paper reaches, in its card coordinates; and in mean card sides, the thinnest piece that counts.
    RIM, THINNEST = 1.08, 0.12
    # In card areas: from a quarter of a card, less its rim, to one in a patch of glare.
    SIZES = (0.14, 5)
    # In card widths: how wide an end may be, within this depth of it.
    WIDTHS, DEPTH = (0.75, 1.25), 0.25
    # The sine of twice the angle from which a piece does not lie as its neighbour does.
    ASKEW = 0.3
    MOST = 24
    # The share of the table that may be as light as paper, where paper is to stand out.
    SELDOM_ON_TABLE = 0.2
    # Glare is burnt out, and so much lighter than the cards. It hides a card from this size, within so many lengths.
    BURNT_OUT, ABOVE_PAPER, LEAST_GLARE, NEAR = 248, 1.03, 0.35, 1.6


class Gaps:  # proposals/gaps.py
    # A sine; then in card coordinates, where a neighbour's centre lies, and how far out of line it may be.
    ASKEW, STEP, OUT_OF_LINE = 0.35, (1.7, 3.4), 0.7
    # In card coordinates: a place that a card has taken, and two guesses at one place.
    TAKEN, SAME = 1.1, 0.3
    MOST = 8
    # Colours are alike within this logarithm, once so many levels are added to steady the blacks.
    ALIKE, BLACK = 0.2, 25
    # Shares of the table around the cards, and of the gap's own rim, that have the colour inside a covered gap.
    SELDOM, RUNS_ON = 0.08, 0.2


class Border:  # proposals/border_cards.py
    # As shares of the nearest card: how much of one shows, and how light its paper is.
    SHOWN, LIGHTNESS = (0.2, 0.9), (0.8, 1.25)
    MOST_TINT = 1.08
    # As shares of the piece itself: how much is paper, how much is ink, and how much of a rectangle around it it fills.
    LEAST_PAPER, LEAST_INK, LEAST_FILLED = 0.55, 0.02, 0.75


class Search:  # proposals/proposer.py, pipeline.py and reader.py
    # Twice a whole deck. A busy tablecloth cannot make a read cost more than this many crops per cue.
    MOST_PER_CUE = 162
    # An outline this square may be a card seen at a steep angle, lying either way.
    SQUARISH = 1.3
    # Of a card's area. A symbol covers 8% to 16%; the rest is room for perspective.
    SYMBOL_SHARES = (0.035, 0.3)
    ENOUGH_TO_KNOW_A_SIZE = 6
    # A candidate this confident is not cropped again.
    CONFIRMED = 0.985
    WORTH_REFINING, MOST_REFINEMENTS = 0.3, 2
    # As a share of the picture.
    SMALLEST_IF_COARSE = 1 / 90
    # So few small proposals may be clutter, and do not end the coarse pass.
    FEW_SMALL = 12
    # As shares of the picture: a card whose symbols are hard to trace, and the largest window that helps.
    DISTANT, LARGEST_WINDOW = 1 / 300, 0.5
    # In mean card sides: room for two rows that were overlooked.
    MARGIN = 3
    # In card coordinates: a proposal that a confirmed card explains, and one inside another, by this ratio of areas.
    ON_A_CARD, INSIDE, NESTED = 0.9, 0.8, (3, 80)
    # A candidate this far from whole may be a card turned sideways.
    WORTH_TURNING = 0.1


class Filter:  # candidates.py, detections.py and pipeline.py
    # Centres this close, in card coordinates, belong to one card. Overlapping cards' symbols are further apart.
    SAME_CARD = 0.72
    # Two guesses at where an unread card lies may be further apart.
    SAME_UNREAD = 1.4
    # Below this, naming the card would be a guess; it is reported as unread.
    WORTH_NAMING = 0.35
    # With no sure card to compare it with, a doubtful thing must be this card-like to count at all.
    CARDLIKE_ALONE, CARDLIKE_ALONE_WITHOUT_EDGES = 0.97, 0.995
    # Against the sure cards nearby, in length. Perspective changes neighbours by far less.
    TOO_SMALL, TOO_LARGE = 0.55, 1.7
    CARDS_COMPARED = 5
    # The probability from which an outline is a playing card.
    OTHER_GAME = 0.8
    # How often a card is hidden in play, against in training: to tell it from other things, and from a clear card.
    # The second is higher, since a hidden card that passes for clear makes false sets.
    HIDDEN_IN_PLAY, HIDDEN_IF_A_CARD = 0.2, 0.4
    # How card-like a crop must be where no ink suggests a card: a gap in the rows, then bare paper that stands out
    # from the table beside other cards, and any other bare paper.
    GAP, TELLING_END, OTHER_END = 0.65, 0.15, 0.9
    # In card coordinates: how far the corner of a card beside another may be.
    NEAR = 2
    # A crop that lies across a card is card-like for that alone: unless it is this whole, or in line within a sine
    # and a distance in card coordinates.
    WHOLE_IF_ACROSS, IN_LINE = 0.3, (0.35, 0.45)
    HIDDEN_SYMBOL_CONFIDENCE = 0.6
    # With this share of a crop's symbol field on other cards, no symbol of its own could show.
    STRADDLING = 0.8
    # How near and how whole a candidate must be to add to a card's evidence.
    POOLED_REACH, POOLED_WHOLE = 0.4, 0.3


class Confidence:  # confidence.py, assignment.py and reader.py
    # In card coordinates, for 1, 2 and 3 symbols: the middle of one more, or the last one's own middle.
    NEXT_SYMBOL = (0.55, 0.8, 0.55)
    # How far a symbol reaches from the card's middle line.
    SYMBOL_END = 0.55
    # Factors on the network's odds, for what it cannot see in a crop.
    PURPLE_WHEN_CLIPPED, STRIPED_WHEN_BURNT = 30, 10
    BURNT_OUT = 252
    PALETTE_TEMPERATURE = 2.5
    NEIGHBOURS = 3
    # As logarithms: the stretch that real cards show, and the powers of ten that the odds lose for each unit beyond it.
    USUAL_STRETCH, STEEPNESS = 0.17, 6
    # The corners of a card that is only partly seen are a guess, so their form says less.
    MOST_LOST_IF_WHOLE, MOST_LOST_IF_PART = 2, 1
    # A lone symbol is cut out several times, and its best crop overrates it.
    LEAST_LOST_IF_LONE = 0.7
    # The network's very small probabilities are not reliable enough to weigh against each other.
    LEAST_ATTRIBUTE_CHANCE = 1e-4
    # The weight of "the rule does not hold here": two decks mixed, or a picture of a card on the box.
    TWICE = 0.004
    ROUNDS, CONVERGED = 12, 0.01
    # For a taught model: the probabilities from which a card is a standard one, and from which it may be.
    STANDARD, MAYBE_STANDARD = 0.5, 0.15
    # So many cards that may be, and this share of all, make the whole table a standard one.
    FEWEST_STANDARD, STANDARD_SHARE = 2, 0.15


class Inks:  # inks.py
    # Levels added to steady the blacks, and the share of a card's strongest ink from which a pixel counts.
    BLACK, INKED = 20, 0.4
    # The probability from which a card is an example of its colour; and one that every card has on a plain board.
    CLEAR, BEYOND_DOUBT = 0.98, 0.998
    # How far apart cards of one ink may lie, and the likeness that stands in for a colour with no example.
    SPREAD, UNSEEN = 0.12, 0.02
    NETWORK_WEIGHT = 0.7
