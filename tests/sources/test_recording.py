import json

import numpy as np
import pytest

from setsight.errors import SetsightError, SourceError
from setsight.sources.folder import FolderSource
from setsight.sources.frame import Frame
from setsight.sources.recording import MANIFEST, Recorder

PICTURE = np.full((48, 64, 3), (10, 90, 200), np.uint8)


@pytest.fixture
def recording(tmp_path):
    recorder = Recorder(tmp_path / "new" / "game")
    for number, time in enumerate((100, 100.25, 103, 103.5)):
        recorder.add(Frame(PICTURE, 7 * number, time), "a test")
    recorder.close()
    return recorder.folder


def times(folder, fps=None):
    return [frame.time for frame in FolderSource(folder, fps).frames()]


def test_a_recording_replays_with_its_timing_unless_given_a_rate(recording):
    assert sorted(path.name for path in recording.iterdir()) == [*(f"00000{n}.jpg" for n in range(4)), MANIFEST]
    assert json.loads((recording / MANIFEST).read_text().splitlines()[0]) == {"format": 1, "source": "a test"}
    assert times(recording) == [0, 0.25, 3, 3.5]
    assert times(recording, fps=2) == [0, 0.5, 1, 1.5]


def test_thin_coloured_stripes_survive(tmp_path):
    striped = np.full((48, 64, 3), 200, np.uint8)
    striped[:, ::2] = (60, 40, 200)
    Recorder(tmp_path).add(Frame(striped, 0, 0), "a test")
    assert np.abs(next(FolderSource(tmp_path).frames()).pixels - striped.astype(int)).max() < 12


def test_frames_may_be_deleted_or_added(recording):
    (recording / "000001.jpg").rename(recording / "extra.jpg")
    assert times(recording) == [0, 3, 3.5, 3.6]


@pytest.mark.slow
def test_a_manifest_cut_off_anywhere_after_its_first_line_still_replays(recording):
    content = (recording / MANIFEST).read_bytes()
    for length in range(content.index(b"\n"), len(content)):
        (recording / MANIFEST).write_bytes(content[:length])
        assert len(replayed := times(recording)) == 4
        assert min(np.diff(replayed)) > 0


@pytest.mark.parametrize(
    "time", ["NaN", "1e999", "9" * 400, '"soon"', "true", "-5", "0.1", "[" * 5000], ids=lambda t: t[:5]
)
def test_a_time_that_makes_no_sense_is_replaced(time, recording):
    manifest = recording / MANIFEST
    manifest.write_text(manifest.read_text().replace('"time": 3}', f'"time": {time}}}'))
    assert times(recording) == [0, 0.25, 0.35, 3.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'{"format": 2}', "recording format 2 needs a newer setsight")]
    + [(junk, "damaged: delete it") for junk in (b"", b"\xff\xfe\0", b"[1]", b'{"format": "one"}')],
)
def test_a_newer_or_damaged_manifest_is_refused(content, message, recording):
    (recording / MANIFEST).write_bytes(content)
    with pytest.raises(SourceError, match=message):
        FolderSource(recording, fps=10)


def test_two_recorders_do_not_mix(tmp_path):
    one, two = Recorder(tmp_path), Recorder(tmp_path)
    one.add(Frame(PICTURE, 0, 0), "one")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SetsightError, match="file exists"):
        two.add(Frame(PICTURE // 2, 0, 0), "two")
    two.close()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
