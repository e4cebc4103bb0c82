"""Encodes and saves pictures. Annotated ones carry a mark: only they are replaced, and skipped in a folder."""

import io
import os
from os import PathLike
from pathlib import Path

import cv2
from PIL import Image

from setsight.arrays import Pixels
from setsight.errors import PictureError, SetsightError
from setsight.files import write_atomically
from setsight.vision.load import pictures_in, pillow_unguarded

_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}
SAVED_SUFFIXES = tuple(_FORMATS)
_EXIF_SOFTWARE, _MARK = 0x0131, "setsight annotation"
_QUALITY = 92


def save_picture(pixels: Pixels, path: Path, mode: int = 0o666) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise SetsightError("cannot write this format: use .jpg, .png or .webp", path)
    if would_destroy(path):
        raise SetsightError("exists, and setsight did not make it: delete it or choose another name", path)
    write_atomically(path, encode_marked(pixels, path.suffix.lower()), mode)


def encode_marked(pixels: Pixels, suffix: str) -> bytes:
    exif, content = Image.Exif(), io.BytesIO()
    exif[_EXIF_SOFTWARE] = _MARK
    Image.fromarray(pixels[..., ::-1]).save(content, _FORMATS[suffix], exif=exif, quality=_QUALITY)
    return content.getvalue()


def is_annotated(path: str | PathLike[str]) -> bool:
    try:
        # Not getexif(), which decodes a whole PNG.
        with pillow_unguarded(), Image.open(Path(path), formats=list(_FORMATS.values())) as image:
            return _MARK.encode() in image.info.get("exif", b"")
    except Exception:  # On bad data, Pillow raises almost any type.
        return False


def would_destroy(path: Path) -> bool:
    try:
        return path.is_file() and path.stat().st_size > 0 and not is_annotated(path)
    except OSError:  # Writing will fail too, and say why.
        return False


def encode_jpeg(pixels: Pixels, longest_side: int, quality: int) -> bytes:
    if (scale := longest_side / max(pixels.shape)) < 1:
        size = [max(1, round(scale * side)) for side in pixels.shape[1::-1]]
        # Down to a half, interpolating skips no pixel, and it is several times quicker than averaging.
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def photos_at(name: str) -> list[str]:
    """The file of that name, or the pictures in that folder that are not annotated ones."""
    if not name or not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [name]
    if not (found := pictures_in(Path(name))):
        raise PictureError("no pictures in this folder")
    if not (photos := [str(path) for path in found if not is_annotated(path)]):
        raise PictureError("no pictures in this folder but setsight's own annotated ones")
    return photos
