"""The tuned numbers of watching a table, stage by stage."""


class Motion:  # motion/
    THUMBNAIL_AREA = 192 * 108
    SAMPLES_ACROSS = 4
    # Samples this many pixels apart gain little from interpolation, which doubles their cost.
    SPARSE = 2.5
    # A pixel has changed when it is off by a few levels, plus a share of its brightness, plus a multiple of the noise.
    FLOOR, SHARE, NOISE_MULTIPLE, MOST_NOISE = 3, 0.05, 4, 4
    # A tremble changes scattered pixels; a hand or a new card changes them in clumps.
    FEWEST_CHANGED, FEWEST_TOGETHER = 5, 3
    # In pixels of the thumbnail.
    TREMBLE = 0.6
    # In seconds: how long a read stands unchecked, on a calm table and on one with motion that is being ignored.
    REFRESH, REFRESH_IF_RESTLESS = 10, 1
    # Motion that lasts this long no longer puts a read off.
    RESTLESS = 2
    BUSY_SHARE_OF_FRAMES = 0.2
    LIGHT_DRIFT = 0.08


class Cloth:  # tracking/bare_table.py
    # The share of the sure cards that must have come since the table was bare.
    DEALT_SINCE = 0.6
    # Around a sure card, against its mean side: its edge and its shadow.
    RIM = 0.1
    # The share of a doubtful thing that must lie clear of the sure cards.
    IN_VIEW = 0.25
    BURNT = 245


class Reaching:  # motion/arms.py
    # The share of a card that may differ while it still counts as lying there.
    INTACT = 0.06
    # A table that is this light against a card's paper, this many card sides around it, hides that it has gone.
    AS_LIGHT, AROUND = 0.8, 0.2
    # Where an arm crosses the picture's edge, against a card's mean side. A child's wrist is wider, and a thumb is not.
    THINNEST = 0.55
    # The cosine of 25 degrees: an arm that points this nearly away from a side may have come from there.
    ALONG = 0.9
    # On how many of a claim's cards the arm must have been seen.
    FEWEST_SEEN = 2


class Handheld:  # motion/thumbnail.py, tracking/follower.py and loop.py
    # A cell of the thumbnail, in pixels, and how much of the picture's strongest contrast makes one count.
    CELL, DETAILED = 12, 0.5
    # The share of those cells that must move.
    MOST_CELLS = 0.7
    # In seconds: the longest wobble after a bump, the longest pause in one, and the wait before trying again.
    BUMP, NEXT_MOVE, RETRY = 0.55, 0.35, 0.5
    # In seconds: the most that cards must keep their places before the referee is back, and how long they may be lost.
    AT_REST, BLIND = 3, 1
    # In card coordinates: how far a card may be from where its neighbours' move would put it.
    ASTRAY = 0.6
    # In mean card sides.
    LEAST_MOVE = 0.025


class Tracking:  # tracking/track.py, tracker.py, visibility.py and loop.py
    READS_POOLED = 5
    # The share of the pooled reads that must find a thing for it to be shown, and for it to stay shown.
    SHOWN, STILL_SHOWN = 0.5, 0.4
    # A sure card stays so down to this, or one that hovers about SURE would flicker.
    STILL_SURE = 0.7
    # A card read this well is not classified again while its pixels stay as they are.
    ESTABLISHED = 0.99
    # A card that is sure in two places, or is outside the deck, gets this confidence unless a person has named it.
    CONTESTED = 0.5
    # In card coordinates: how far a corrected card may have been nudged. A neighbour's centre is at 2 or beyond.
    NUDGED = 1.5
    # An unsure card that is this unlike the one that lay there, and read this well, is another card.
    OTHER_ATTRIBUTES, OTHER_CONFIDENCE = 2, 0.5
    # In card coordinates: how near a thing must be to be what shows of a card, and how near a card that has not moved.
    ON_THE_CARD, UNMOVED = 1.1, 0.1
    # A set that was called wrongly goes back. If more played cards than that return, the deck has been shuffled.
    MOST_PUT_BACK = 3


class Occlusion:  # tracking/occlusion.py, camera_shift.py and follower.py
    # In mean card sides: a card's own shadow, and as far out as a card newly dealt beside the layout.
    RIM, BESIDE = 0.12, 0.6
    # In card areas: a hand, and as much of it as lies on bare table when the cards are close together.
    LEAST_IN_ALL, LEAST_ON_TABLE = 0.3, 0.08
    # With this much changed, the camera has moved or the lamps have.
    NEW_SCENE = 0.6
    # Shade scales all three channels about alike, and only so far.
    SHADE_TINT, SHADE_DEPTH = 1.15, 2.2
    # The table that a thing is compared with: its reach in thumbnail pixels, and its least spread in grey levels.
    AROUND, GRAIN = 7, 2
    # In mean card sides.
    LEAST_MOVE = 0.05
    FEWEST_LANDMARKS = 3
    # A deal changes neither the exposure by this factor, nor this share of the table around the cards.
    RELIT, NEW_VIEW = 3, 0.5
    # In grey levels: cards that are this much lighter than the table show through any blur.
    STANDING_OUT = 20
    # Against a view in which the cards can be read.
    BLURRED = 0.75


class InPlay:  # layout/in_play.py
    # In card lengths: a gap that always joins two cards, and one that an empty row or column may leave.
    CLOSE, ONE_PLACE_AWAY = 0.45, 1.6
    # More cards than a player lays side by side.
    FEWEST_IN_NEW_LAYOUT = 7
    COSINE_OF_PARALLEL = 0.94
    # A card read this well is in play however it lies.
    BEYOND_DOUBT = 0.97
    FEWEST_TO_GO_BY = 3
    # How far a card's sides may differ from its neighbour's, as a share of their length; 0.3 is a turn of 17 degrees.
    UNLIKE = 0.3
    TIDY_SHARE = 0.8
    STRAY_CONFIDENCE = 0.5


class Grid:  # layout/grid.py
    # Sines: how far cards may lie askew of each other, and a row of its cards; the least angle of rows to columns.
    STREWN, MOST_ASKEW, LEAST_CROSSING = 0.25, 0.42, 0.7
    # How many empty cells are as bad as a line that wanders by a whole card.
    UNTIDINESS_IN_CELLS = 6
    # In cards: the least step from one line to the next, how much a line may wander, and the widest pitch with no gap.
    STEP, WANDER, WIDEST_PITCH = 0.4, 0.8, 1.7
    ROOMIEST_LAYOUT = 21
    # In card coordinates. A neighbour's centre is at 2 or beyond.
    CROWDING = 1.6


class Settling:  # watcher.py
    # In mean card sides around the layout: room for three more cards.
    ZONE_MARGIN = 1.1
    MOST_READS_IN_A_ROW = 5
    # After this many seconds, what lies still on the layout is a mug, not a hand.
    PATIENCE = 15
    # In card coordinates: a card that lies as it did; and a reach that takes in a neighbour's centre, and no more.
    AS_BEFORE, NEXT_CARD = 0.15, 3.6


class Judging:  # referee/ and match/host.py
    # A shuffled deck all but surely deals one of this share of its cards again.
    MUCH_PLAYED = 4 / 9
    # A layout is the last one if it shares a third of its cards, and this many times what a shuffle would.
    BEYOND_CHANCE = 1.5
    # In seconds. A layout that appears sooner after the first sight of the table was there all along.
    QUICKEST_DEAL = 2
    # The confidence that each of three cards needs when one misreading would explain why they are no set.
    SURE_ENOUGH_TO_ACCUSE = 0.97
    # How long a ruling is announced. A wrong claim has its reasons to be read.
    SET_SECONDS, WRONG_CLAIM_SECONDS = 3, 8
