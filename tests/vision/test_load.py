import io
import os
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageFile, ImageOps, features

from setsight.errors import PictureError
from setsight.vision import jpeg
from setsight.vision.load import load_picture, pictures_in
from setsight.vision.saving import is_annotated
from tests.helpers import names


@pytest.fixture(scope="module")
def image(scene):
    return Image.fromarray(scene.picture[..., ::-1])


def encoded(image, kind, **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


def heic(image):
    content = io.BytesIO()
    pillow_heif.from_pillow(image).save(content, quality=80, enc_params={"preset": "ultrafast"})
    return content.getvalue()


def transparent_paper(image):
    pixels = np.array(image.convert("RGBA"))
    pixels[pixels[..., :3].min(axis=2) > 190] = 0
    return encoded(Image.fromarray(pixels), "PNG")


def claiming_size(content, width, height):
    """The same file, with another size in its header."""
    if content.startswith(b"\x89PNG"):
        header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
        return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    frame = max(content.find(b"\xff\xc0\x00\x11"), content.find(b"\xff\xc2\x00\x11"))
    return content[: frame + 5] + struct.pack(">HH", height, width) + content[frame + 9 :]


FORMATS = {
    "progressive": lambda image: encoded(image, "JPEG", progressive=True),
    "cmyk": lambda image: encoded(image.convert("CMYK"), "JPEG"),
    "two-picture jpeg": lambda image: encoded(image, "MPO", save_all=True, append_images=[image.convert("L")]),
    "broken exif": lambda image: encoded(image, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7f"),
    "grey border": lambda image: encoded(ImageOps.expand(image, 100, (128, 128, 128)), "JPEG"),
    "video appended": lambda image: encoded(image, "JPEG") + b"ftypmp42" * 999,
    "heic": heic,
    "alpha": transparent_paper,
    "palette": lambda image: encoded(image.quantize(256, Image.Quantize.FASTOCTREE), "PNG"),
    "16-bit": lambda image: cv2.imencode(".png", np.array(image)[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "webp": lambda image: encoded(image, "WEBP"),
    "tiff": lambda image: encoded(image, "TIFF"),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_cards_whatever_its_name(kind, image, scene, reader, tmp_path):
    path = tmp_path / "Spieltisch ü 桌.JPG"
    path.write_bytes(FORMATS[kind](image))
    reading = reader.read(path)
    assert names(reading) == names(scene)
    assert ["256 colours" in warning for warning in reading.warnings] == [True] * (kind == "palette")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(orientation, kind, image, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / "turned"
    path.write_bytes(encoded(image.reduce(4), kind, exif=exif))
    with Image.open(io.BytesIO(encoded(image.reduce(4), kind))) as stored:
        unturned = stored.convert("RGB")
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(unturned, "PNG", exif=exif))))
    picture = load_picture(path)
    assert (picture.width, picture.height) == upright.size == ((180, 320) if orientation > 4 else (320, 180))
    assert np.array_equal(picture.pixels[..., ::-1], upright)


def test_a_heic_is_turned_once(image, tmp_path):
    turned, exif = image.reduce(4), Image.Exif()
    exif[0x0112] = 6
    pillow_heif.from_pillow(turned).save(tmp_path / "a.heic", exif=exif.tobytes())
    picture = load_picture(tmp_path / "a.heic")
    assert (picture.width, picture.height) == (180, 320)
    assert np.abs(picture.pixels[..., ::-1] - np.rot90(turned, -1).astype(int)).mean() < 6


@pytest.mark.slow
def test_a_large_jpeg_is_decoded_reduced_and_reported_at_full_size(scene, reader, tmp_path):
    path = tmp_path / "large.jpg"
    cv2.imwrite(str(path), cv2.resize(scene.picture, None, fx=8, fy=8))
    assert load_picture(path).pixels.shape == (1440, 2560, 3)
    reading = reader.read(path)
    assert (reading.width, reading.height) == (10240, 5760)
    for seen, drawn in zip(reading.cards, scene.cards, strict=True):
        assert seen.card == drawn.card
        assert np.mean(seen.corners, axis=0) == pytest.approx(8 * drawn.corners.mean(axis=0), abs=40)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("lost", [1, 2, 3, 100])
def test_a_jpeg_without_its_last_bytes_is_read_with_a_warning(lost, progressive, image, scene, reader, tmp_path):
    path = tmp_path / "cut.jpg"
    path.write_bytes(encoded(image, "JPEG", progressive=progressive)[:-lost])
    reading = reader.read(path)
    assert names(reading) == names(scene)
    assert reading.warnings == ("the end of the file is missing; the rest was read",)


def half(content):
    return content[: len(content) // 2]


BAD_FILES = {
    "empty": (lambda image: b"", "empty"),
    "text": (lambda image: b"shopping list", "not a picture"),
    "half a jpeg": (lambda image: half(encoded(image, "JPEG")), "cut short"),
    "part of a jpeg, closed": (lambda image: encoded(image, "JPEG")[:20000] + b"\xff\xd9", "cut short"),
    "most of a jpeg": (lambda image: encoded(image, "JPEG")[:-4000], "cut short"),
    "half a progressive jpeg": (lambda image: half(FORMATS["progressive"](image)), "cut short"),
    "jpeg header": (lambda image: encoded(image, "JPEG")[:100], "cut short"),
    "half a png": (lambda image: half(encoded(image, "PNG")), "cut short"),
    "half a webp": (lambda image: half(encoded(image, "WEBP")), "cut short"),
    "half a heic": (lambda image: half(heic(image)), "cut short"),
    "grey": (lambda image: encoded(image.convert("L"), "JPEG"), "greyscale"),
    "grey stored as colour": (lambda image: encoded(image.convert("L").convert("RGB"), "JPEG"), "greyscale"),
    "huge jpeg": (lambda image: claiming_size(encoded(image, "JPEG"), 20000, 12600), "252 megapixels.* 250"),
    "huge progressive": (lambda image: claiming_size(FORMATS["progressive"](image), 10000, 6500), "65 mega.* 64"),
    "huge png": (lambda image: claiming_size(encoded(image, "PNG"), 10000, 6500), "65 megapixels.* 64"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause_on_one_line(kind, image, reader, tmp_path):
    make, cause = BAD_FILES[kind]
    path = tmp_path / "bad.jpg"
    path.write_bytes(make(image))
    with pytest.raises(PictureError, match=rf"\A.*bad\.jpg: .*{cause}.*\Z"):
        reader.read(path)


def test_pillows_own_size_guard_is_left_as_it_was(photo):
    before = Image.MAX_IMAGE_PIXELS
    load_picture(photo)
    assert Image.MAX_IMAGE_PIXELS == before is not None


def test_a_folder_gives_its_pictures_and_nothing_else(tmp_path):
    for name in ("b.JPG", "a.heic", "notes.txt", ".DS_Store", "._b.JPG"):
        (tmp_path / name).touch()
    (tmp_path / "old.jpg").mkdir()
    assert list(map(os.path.basename, pictures_in(tmp_path))) == ["a.heic", "b.JPG"]


def test_looking_for_the_annotation_mark_in_a_large_photo_gives_no_warning(image, tmp_path, recwarn):
    (tmp_path / "a.jpg").write_bytes(claiming_size(encoded(image, "JPEG"), 12000, 9000))
    assert not is_annotated(tmp_path / "a.jpg")
    assert not recwarn.list


def zero_filled(content):
    return half(content).ljust(10 * len(content), b"\0")


def scan_for_each_colour(content):
    scan = content.index(b"\xff\xda\x00\x0c\x03")
    return content[:scan] + b"\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00" + content[scan + 14 :]


def test_zeros_in_place_of_a_jpegs_end_never_pass_in_silence(image, tmp_path):
    (tmp_path / "a.jpg").write_bytes(zero_filled(encoded(image, "JPEG")))
    try:
        told = load_picture(tmp_path / "a.jpg").warnings[0]
    except PictureError as error:
        told = error.cause
    assert "missing" in told


def test_a_sequential_jpeg_with_a_scan_for_each_colour_has_the_lower_limit(image, tmp_path):
    (tmp_path / "a.jpg").write_bytes(scan_for_each_colour(claiming_size(encoded(image, "JPEG"), 10000, 6500)))
    with pytest.raises(PictureError, match=r"65 megapixels.* 64"):
        load_picture(tmp_path / "a.jpg")


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("kind", ["cmyk", "two-picture jpeg", "broken exif", "video appended"])
def test_any_baseline_jpeg_has_the_higher_limit(kind, image):
    assert jpeg.is_single_scan(io.BytesIO(FORMATS[kind](image)))


def test_pillow_alone_cannot_tell_what_our_jpeg_code_does(image, monkeypatch):
    """If Pillow learns one of these, delete the function that is named beside it."""

    def seen(content):
        with Image.open(io.BytesIO(content)) as opened:
            opened.load()
            return opened.size, opened.info, opened.layer

    baseline, progressive = encoded(image, "JPEG"), FORMATS["progressive"](image)
    assert seen(scan_for_each_colour(baseline)) == seen(baseline)  # is_single_scan
    assert seen(zero_filled(baseline)) == seen(baseline)  # lacks_ending
    assert seen(half(baseline) + b"\xff\xd9") == seen(baseline)  # check_not_cut_and_closed
    with pytest.raises(OSError, match="truncated"):  # mend_ending: Pillow takes no loss, or else any.
        seen(baseline[:-100])
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    for whole in (baseline, progressive):
        assert seen(half(whole)) == seen(whole)


def test_avif_is_read_upright_alone_and_in_a_folder(image, scene, reader, tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path := tmp_path / "a.AVIF", exif=exif, speed=10)
    picture = load_picture(path)
    assert (pictures_in(tmp_path), names(reader.read(picture))) == ([path], names(scene))
    assert cv2.absdiff(picture.pixels, scene.picture).mean() < 5


def test_a_pillow_without_avif_is_named_as_the_cause(reader, monkeypatch):
    monkeypatch.setattr(features, "get_supported_modules", list)
    with pytest.raises(PictureError, match="built without AVIF"):
        reader.read(b"\0\0\0\x1cftypmif1\0\0\0\0mif1avif")


@pytest.mark.parametrize("given", [bytes, bytearray, memoryview, io.BytesIO, lambda file: Image.open(io.BytesIO(file))])
def test_a_file_in_memory_is_read_as_the_file_is(given, image, reader, tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path := tmp_path / "a.jpg", exif=exif)
    assert reader.read(given(path.read_bytes())).to_dict() == reader.read(path).to_dict()


def test_a_pillow_image_is_left_as_it_was(image, scene, reader):
    (exif := Image.Exif())[0x0112] = 3
    given = Image.open(io.BytesIO(encoded(image, "JPEG", exif=exif, comment="mine")))
    before = dict(given.info), given.tobytes()
    assert names(reader.read(given)) == names(reader.read(image.convert("RGBA"))) == names(scene)
    assert (given.info, given.tobytes()) == before


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda image: b"", "empty"),
        (lambda image: b"table.jpg", "not a picture"),
        (lambda image: io.StringIO("text"), "open as text"),
        (lambda image: image.convert("L"), "greyscale"),
        (lambda image: Image.new("RGB", (0, 9)), "empty"),
        (lambda image: Image.open(io.BytesIO(half(encoded(image, "JPEG")))), "cut short"),
        (lambda image: 7, "expected a path, bytes, .* not int"),
    ],
)
def test_a_bad_picture_in_memory_is_refused_by_its_cause(make, cause, image, reader):
    with pytest.raises(PictureError, match=cause):
        reader.read(make(image))


def test_an_endless_stream_is_refused(reader, monkeypatch):
    monkeypatch.setattr("setsight.vision.load.STREAM_MEGABYTES", 1)
    with Path("/dev/zero").open("rb") as zeros, pytest.raises(PictureError, match=r"too large: .* 1 MB"):
        reader.read(zeros)
