"""A picture at a size that suits a screen and Wi-Fi."""

import cv2

from setsight.arrays import Pixels


def encode_jpeg(pixels: Pixels, longest_side: int, quality: int) -> bytes:
    if (scale := longest_side / max(pixels.shape)) < 1:
        size = [max(1, round(scale * side)) for side in pixels.shape[1::-1]]
        # Down to a half, interpolating skips no pixel, and it is several times quicker than averaging.
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
