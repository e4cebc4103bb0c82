"""What setsight needs of the versions of its libraries."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

BEFORE_OPENCV = """
import os, sys
def report(event, details):
    if event == "import" and details[0] == "cv2":
        print(os.environ.get("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"), flush=True)
        os._exit(0)
sys.addaudithook(report)
import setsight.vision.reader
"""


@pytest.mark.slow
def test_the_slow_start_of_windows_webcams_is_switched_off_before_opencv_loads():
    environment = {name: value for name, value in os.environ.items() if "MSMF" not in name}
    assert subprocess.check_output([sys.executable, "-c", BEFORE_OPENCV], env=environment, text=True) == "0\n"


def test_pyav_decodes_a_phones_bt709_video_in_its_true_colours():
    av = pytest.importorskip("av")
    red, green, blue = 230, 30, 40
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    levels = [16 + 219 * luma / 255, 128 + 224 * (blue - luma) / 1.8556 / 255, 128 + 224 * (red - luma) / 1.5748 / 255]
    planes = np.repeat(levels, [64 * 64, 32 * 32, 32 * 32]).round().astype(np.uint8).reshape(-1, 64)
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 64, 64, "yuv420p", Fraction(1, 30)
    encoder.options = {"tune": "zerolatency", "qp": "1", "x264-params": "colormatrix=bt709"}
    (packet,) = encoder.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p"))
    (frame,) = decoder.decode(packet) + decoder.decode()
    assert frame.reformat(format="bgr24").to_ndarray()[9, 9].tolist() == pytest.approx((blue, green, red), abs=4)
