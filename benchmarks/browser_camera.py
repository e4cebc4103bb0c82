"""A browser as the camera, over HTTPS on loopback: the time until a set is lit, and memory over a long run. Linux only.

Usage: python -m benchmarks.browser_camera delay | memory [MINUTES]
"""

import base64
import os
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from harness.cards import NO_SET
from harness.stories import EXTRA, Story
from harness.web.chromium import chromium, started
from harness.web.served import NETWORK, connect, headers_for
from setsight.sim.game import FPS, SimulatedGame
from setsight.sources.frame import FrameLimiter
from setsight.vision.saving import encode_jpeg

SIZE, LAPS = (1600, 900), 21
WATCH = ("watch", "--source", "browser", "--web", f"{NETWORK}:0", "--panel", "none", "--keep")
# A canvas is the camera. The clock runs from when it first shows the new card until the page has lit the set.
_LAPS = """async ([pictures, laps]) => {
  const [without, withSet] = await Promise.all(pictures.map((text) =>
    createImageBitmap(new Blob([Uint8Array.from(atob(text), (char) => char.charCodeAt(0))]))));
  const canvas = Object.assign(document.createElement("canvas"), { width: without.width, height: without.height });
  let shown = without;
  const draw = () => canvas.getContext("2d").drawImage(shown, 0, 0);
  setInterval(draw, 33);
  navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
  document.getElementById("film").click();
  const wait = (time) => new Promise((resolve) => setTimeout(resolve, time));
  const times = [];
  while (times.length < laps) {
    while (document.getElementById("answer").dataset.answer !== "no-set") await wait(20);
    await wait(500 + 100 * Math.random());
    const began = performance.now();
    draw((shown = withSet));
    while (!document.querySelector("#stage .lit")) await wait(4);
    times.push(performance.now() - began);
    shown = without;
  }
  return times;
}"""


def delay() -> None:
    stories = [Story(cards, SIZE) for cards in (NO_SET, [*NO_SET[:11], EXTRA[0]])]
    pictures = [base64.b64encode(encode_jpeg(one.pictures[one.film()], SIZE[0], 92)).decode() for one in stories]
    with started(*WATCH) as (_, link), chromium() as browser:
        page = browser.new_page(ignore_https_errors=True)
        page.goto(link)
        page.locator("#film").wait_for()
        times = page.evaluate(_LAPS, [pictures, LAPS])
    print(f"From a new card to its set lit: median {statistics.median(times):.0f} ms, slowest {max(times):.0f}")


def memory(minutes: int = 60) -> None:
    """This program films and watches, in real time."""
    frames = [encode_jpeg(shot.picture, SIZE[0], 85) for shot in islice(SimulatedGame(0, SIZE).shots(), 600)]
    with started(*WATCH) as (process, link):
        pace = FrameLimiter(FPS, time)
        with closing(connect(link)) as connection:

            def ask(method: str, path: str, body: bytes | None = None) -> int:
                connection.request(method, f"/api/{path}", body, headers_for(link))
                (response := connection.getresponse()).read()
                return response.status

            taken, total = 0, 60 * FPS * minutes
            for number, frame in enumerate(islice(cycle(frames), total), 1):
                pace.wait()
                taken += ask("POST", "camera", frame) == 204
                if number % FPS == 0:
                    assert (ask("GET", "state"), ask("GET", "picture")) == (200, 200)
                if number % (total // 12) == 0:
                    kilobytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
                    print(f"{taken} of {number} frames taken: {int(kilobytes) * 1024 / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STATE_DIRECTORY"] = folder
        {"delay": delay, "memory": memory}[sys.argv[1]](*map(int, sys.argv[2:]))
