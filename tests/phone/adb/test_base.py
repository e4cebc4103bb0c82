import pytest

from setsight.phone.adb.base import parse_screencap

WARNING = b"[Warning] Multiple displays were found, but no display id was specified!\n"
RED_THEN_BLUE = {
    "01": "f80000ff 0000f8ff",
    "02": "f8000000 0000f800",
    "03": "f80000 0000f8",
    "04": "00f8 1f00",
    "05": "0000f8ff f80000ff",
}


@pytest.mark.parametrize("before", [b"", WARNING], ids=["bare", "warning"])
@pytest.mark.parametrize("colour_space", ["", "01000000"], ids=["12", "16"])
@pytest.mark.parametrize("format_number", RED_THEN_BLUE)
def test_every_header_and_format(before, colour_space, format_number):
    raw = bytes.fromhex(f"02000000 01000000 {format_number}000000 {colour_space} {RED_THEN_BLUE[format_number]}")
    assert parse_screencap(before + raw).tolist() == [[[0, 0, 248], [248, 0, 0]]]


@pytest.mark.parametrize("before", [b"", WARNING], ids=["bare", "warning"])
@pytest.mark.parametrize(("header", "width"), [("38040000", 1080), ("00030000", 768)])
def test_a_black_screen_is_a_picture(before, header, width):
    pixels = parse_screencap(before + bytes.fromhex(f"{header} 02000000 01000000 00000000") + bytes(width * 8))
    assert (pixels.shape, pixels.any()) == ((2, width, 3), False)


@pytest.mark.parametrize(
    "output",
    [
        b"",
        WARNING,
        b"\0",
        bytes.fromhex("02000000 01000000 01000000 f80000ff 00"),
        bytes.fromhex("01000000 01000000 2b000000 f80000ff"),
        bytes.fromhex("00000000 00000000 01000000"),
    ],
    ids=["nothing", "text", "one byte", "cut short", "unknown format", "no size"],
)
def test_anything_else_is_none(output):
    assert parse_screencap(output) is None
