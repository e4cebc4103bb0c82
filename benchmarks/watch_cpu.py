"""The CPU time that `watch` spends on a simulated game, beside that of an earlier commit given the same frames.

Usage: python -m benchmarks.watch_cpu [SEED [COMMIT]]
"""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from setsight.sim.game import FPS, SimulatedGame

ROOT = Path(__file__).parent.parent
RELEASE = "34fcdbe"
# Each frame is answered with the CPU time spent on it. Only names that both commits have are used.
_WATCH = """
import pickle, sys, time, cv2, pillow_heif
sys.modules["pi_heif"] = pillow_heif  # The release imports its smaller twin, and opens no HEIC file here.
from setsight import Reader
from setsight.config.settings import TableSettings
from setsight.app.rig import Loop
from setsight.sources.frame import Frame
from setsight.table.session import Session

class Piped:
    def frames(self):
        while sys.stdin.buffer.peek():
            frame, start = Frame(*pickle.load(sys.stdin.buffer)), time.process_time()
            yield frame
            print(time.process_time() - start, flush=True)

    def tune(self, frame, cards):
        pass

cv2.setNumThreads(1)
list(Loop(Piped(), Reader(threads=1).read, TableSettings(), Session()).run())
"""


def start_watching(checkout: Path) -> subprocess.Popen[bytes]:
    paths = {"PYTHONPATH": str(checkout / "device"), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", _WATCH]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | paths)


def seconds_on(frame: bytes, watching: subprocess.Popen[bytes]) -> float:
    assert watching.stdin and watching.stdout
    watching.stdin.write(frame)
    watching.stdin.flush()
    return float(watching.stdout.readline())


def main(seed: str = "0", commit: str = RELEASE) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "device", "models"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with start_watching(Path(folder)) as earlier, start_watching(ROOT) as present:
            then = now = 0.0
            for number, shot in enumerate(SimulatedGame(int(seed)).shots()):
                frame = pickle.dumps((shot.picture, number, number / FPS))
                then += seconds_on(frame, earlier)
                now += seconds_on(frame, present)
    print(f"{number + 1} frames: {then:.1f} s at {commit}, and {now:.1f} s now, which is {now / then:.2f} of it.")


if __name__ == "__main__":
    main(*sys.argv[1:])
