"""Peak memory and time of `setsight solve` on very large drawn photos. Linux only.

Usage: python -m benchmarks.memory
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from setsight.sim.scene import Setting, deal, draw_scene

PHOTOS = {
    "12 MP baseline.jpg": ((4032, 3024), []),
    "50 MP baseline.jpg": ((8160, 6120), []),
    "200 MP baseline.jpg": ((16320, 12240), []),
    "50 MP progressive.jpg": ((8160, 6120), [cv2.IMWRITE_JPEG_PROGRESSIVE, 1]),
    "50 MP.png": ((8160, 6120), []),
}
# The child reports its own peak: the figure from wait4 starts at the size of the parent that forked it.
MEASURED = """
import atexit, pathlib, re, setsight.cli
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]))
setsight.cli.main()
"""


def main() -> None:
    rng = np.random.default_rng(0)
    picture = draw_scene(deal(12, rng), Setting(size=(2040, 1530)), rng).picture
    with tempfile.TemporaryDirectory() as folder:
        for name, (size, options) in PHOTOS.items():
            path = Path(folder) / name
            cv2.imwrite(str(path), cv2.resize(picture, size), options)
            start = time.perf_counter()
            output = subprocess.check_output([sys.executable, "-c", MEASURED, "solve", "--json", path], text=True)
            seconds = time.perf_counter() - start
            line, peak_kib = output.splitlines()
            peak_mb = int(peak_kib) * 1024 / 1e6
            print(f"{name:24}{len(json.loads(line)['cards'])} cards, {peak_mb:4.0f} MB, {seconds:.1f} s")


if __name__ == "__main__":
    main()
