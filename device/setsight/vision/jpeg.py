"""What Pillow does not tell about a JPEG: how much memory it needs, and how much of it is missing."""

import io
import re
from typing import IO

import numpy as np
from PIL import Image

from setsight.errors import PictureError

START, _END = b"\xff\xd8\xff", b"\xff\xd9"
_SEQUENTIAL_FRAMES, _SCAN = (0xC0, 0xC1), 0xDA
_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")
# A lost strip this thin hides no symbol. The decoder works in rows of 16 pixels, so one row is always allowed.
_LOSABLE_SHARE, _LOSABLE_ROWS = 0.01, 16
_CUT_SHORT = "the picture is cut short: part of the file is missing"


def is_single_scan(file: IO[bytes]) -> bool:
    """Whether it is baseline. Only then is it decoded reduced without holding the whole picture in memory."""
    file.seek(2)
    components = None
    while byte := file.read(1):
        if byte != b"\xff":
            continue
        while byte == b"\xff":
            byte = file.read(1)
        segment = file.read(max(0, int.from_bytes(file.read(2)) - 2))
        if byte and byte[0] in _SEQUENTIAL_FRAMES:
            components = segment[5:6]
        elif byte and byte[0] == _SCAN:
            return segment[:1] == components
    return False


def lacks_ending(file: IO[bytes]) -> bool:
    """Phones append videos and other things after the end marker, so it may be anywhere past the first scan."""
    is_single_scan(file)
    last = b""
    while chunk := file.read(1 << 20):
        if _END in last + chunk:
            return False
        last = chunk[-1:]
    return True


def check_not_cut_and_closed(decoded: Image.Image, full_height: int) -> None:
    """A cut file with an end marker decodes without complaint. It turns flat grey part-way along a row of blocks."""
    columns = (decoded.crop((x, 0, x + 1, decoded.height)) for x in (0, decoded.width - 1))
    left, right = (_grey_rows(column, full_height) for column in columns)
    if left > _losable(full_height) and 0 < right - left <= 1.5 * _LOSABLE_ROWS:
        raise PictureError(_CUT_SHORT)


def mend_ending(file: IO[bytes]) -> IO[bytes]:
    """The file with its end marker put back, if little else went with it."""
    single_scan = is_single_scan(file)
    scan_start = file.tell()
    file.seek(0)
    data = file.read().removesuffix(b"\xff")
    mended = io.BytesIO(data + _END)
    if not (_only_last_rows_lost(mended) if single_scan else _only_last_scan_cut(data, scan_start)):
        raise PictureError(_CUT_SHORT)
    mended.seek(0)
    return mended


def _only_last_rows_lost(mended: IO[bytes]) -> bool:
    with Image.open(mended, formats=["JPEG"]) as image:
        height = image.height
        image.draft(None, (1, 1))
        return _grey_rows(image, height) <= _losable(height)


def _grey_rows(image: Image.Image, full_height: int) -> float:
    """How far up the last column is flat mid-grey, as the decoder paints missing blocks."""
    last_column = np.asarray(image)[:, -1].reshape(image.height, -1).astype(int)
    missing = (np.abs(last_column - 128) <= 1).all(axis=1)
    return float(np.cumprod(missing[::-1]).sum() * full_height / len(missing))


def _losable(height: int) -> float:
    return max(_LOSABLE_ROWS, _LOSABLE_SHARE * height)


def _only_last_scan_cut(data: bytes, position: int) -> bool:
    """Whether a progressive file reached its last scan, which adds only the finest detail."""
    scans = []
    while marker := _MARKER.search(data, position):
        position = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        if marker[0][1] == _SCAN and position <= len(data):
            scans.append(data[marker.end() + 2 : position])
    # A scan's header ends with its last coefficient and, in the low four bits, the lowest bit that it carries.
    finished = {scan[1] for scan in scans if len(scan) >= 6 and scan[-2] == 63 and scan[-1] & 0x0F == 0}
    with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
        return len(finished) == len(image.getbands())
