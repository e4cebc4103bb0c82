"""Which of a read's detections belongs to which track."""

from collections.abc import Collection

import numpy as np

from setsight.table.thresholds import Tracking
from setsight.table.tracking.track import Detection, Track
from setsight.vision.geometry import same_place


def match(
    tracks: list[Track], reads: list[Detection], held: Collection[Detection]
) -> tuple[dict[Track, Detection], set[Track]]:
    """The detection of each track that has one, and the tracks whose cards lie elsewhere or have been replaced.

    A `held` detection is against an arm, so it may be a card that is carried over another.
    """
    quads = [track.corners for track in tracks], [read.corners for read in reads]
    here, near, nudged = (same_place(*quads, reach) for reach in Tracking.REACHES)
    sure = {read.card for read in reads if read.sure}
    ranked, ousted = [], {track for track in tracks if track.touched and track.card in sure and not track.correction}
    for row, column in np.argwhere(nudged).tolist():
        track, read, is_here = tracks[row], reads[column], here[row, column]
        if track.correction and (read.card in {track.card, track.read.card} - {None} or (is_here and track.intact)):
            ranked.append((0, row, column))
        elif is_here and track.agrees_with(read):
            ranked.append((1, row, column))
        elif track.card and track.touched and read.is_another_than(track.card):
            ousted |= {track} if is_here and read not in held else set()
        elif not (track in ousted or track.held) and (is_here or (track.card and near[row, column] and not read.sure)):
            ranked.append((2 if is_here else 3, row, column))
    pairs: dict[Track, Detection] = {}
    for _, row, column in sorted(ranked):
        if tracks[row] not in pairs and reads[column] not in pairs.values():
            pairs[tracks[row]] = reads[column]
    return pairs, ousted - pairs.keys()
