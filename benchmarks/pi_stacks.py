"""Checks setsight on what a Raspberry Pi would run it on, without a Pi. Linux only.

`bookworm` runs the vision and replay tests on the libraries that the installer picks there, and `oldest` on the oldest
that pyproject.toml allows. Both need python3.11. `aarch64` needs mmdebstrap and qemu-user-static. It runs `solve`
natively and on an emulated core, and exits with 1 if a card or a verdict differs, which says nothing of speed.

Usage: python -m benchmarks.pi_stacks bookworm [TEST...]
       python -m benchmarks.pi_stacks oldest [TEST...]
       python -m benchmarks.pi_stacks aarch64 [PICTURE...] [--release R] [--cpu CPU]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PROJECT = (ROOT / "pyproject.toml").read_text()
# Each release's Python, and what systemd/install.sh holds pip to there.
RELEASES = {
    "bookworm": ("3.11", ["numpy==1.24.2", "opencv-python-headless<4.12"]),
    "trixie": ("3.13", ["numpy==2.2.4"]),
}
# What the installer's venv sees of Bookworm's own packages before pip runs. pip then installs a newer Pillow.
FROM_APT = ["numpy==1.24.2", "Pillow==9.4.0"]
TEST_TOOLS = ["pytest", "hypothesis"]
USUAL_TESTS = ["tests/vision", "tests/cli/test_solve.py", "tests/sources/test_replays.py"]
# qemu's name for the cores of a Zero 2 W, a Pi 4 and a Pi 5, and their part numbers.
CPUS = {"cortex-a53": "0xd03", "cortex-a72": "0xd08", "cortex-a76": "0xd0b"}
VERSIONS = """
import platform, cv2, numpy, onnxruntime, PIL
libraries = (f"{module.__name__} {module.__version__}" for module in (numpy, cv2, PIL, onnxruntime))
print(platform.machine(), f"Python {platform.python_version()}", *libraries, sep=", ")
"""


def needed(program: str, package: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is missing: apt install {package}")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


def pip_install(python: str | Path, *arguments: str | Path) -> None:
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", "--no-warn-conflicts", *arguments)


@contextmanager
def kept(folder: Path) -> Iterator[bool]:
    """Whether the folder must be built: it is kept until pyproject.toml or this file changes."""
    stamp, recipe = folder / "built-from", PROJECT + Path(__file__).read_text()
    stale = not stamp.exists() or stamp.read_text() != recipe
    if stale:
        print(f"Building {folder.name}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    yield stale
    stamp.write_text(recipe)


def lower_bounds() -> list[str]:
    """Each dependency, held to the oldest series that pyproject.toml allows."""
    dependencies = tomllib.loads(PROJECT)["project"]["dependencies"]
    return [re.sub(r">=([\d.]+)", r"==\1.*", dependency) for dependency in dependencies]


def run_tests(stack: str, tests: list[str]) -> int:
    version, pins = RELEASES["bookworm"]
    venv = ROOT / f".venv-{stack}"
    python = venv / "bin/python"
    with kept(venv) as stale:
        if stale:
            run(needed(f"python{version}", f"python{version}-venv"), "-m", "venv", venv)
            if stack == "bookworm":
                pip_install(python, *FROM_APT)
            else:
                pins = lower_bounds()
            pip_install(python, "--prefer-binary", "--editable", ".[pi]", *pins, *TEST_TOOLS)
            run(python, "-m", "pip", "check")
    run(python, "-c", VERSIONS)
    return subprocess.call([python, "-m", "pytest", "-q", *(tests or USUAL_TESTS)], cwd=ROOT)


def emulated_python(release: str, cpu: str) -> list[str | Path]:
    """The command that runs Debian's arm64 Python, with the aarch64 wheels and this clone on its path."""
    version, pins = RELEASES[release]
    qemu = needed("qemu-aarch64-static", "qemu-user-static")
    folder = ROOT / f".venv-aarch64-{release}"
    system, wheels = folder / "system", folder / "wheels"
    with kept(folder) as stale:
        if stale:
            options = ["--quiet", "--variant=extract", "--architectures=arm64"]
            options += [f"--include=python{version},libstdc++6,zlib1g"]
            run(needed("mmdebstrap", "mmdebstrap"), *options, release, system)
            if not (system / "lib").exists():
                (system / "lib").symlink_to("usr/lib")
            options = ["--only-binary=:all:", f"--python-version={version}", f"--target={wheels}"]
            options += [f"--platform=manylinux{glibc}_aarch64" for glibc in ("2014", "_2_26", "_2_27", "_2_28")]
            pip_install(sys.executable, *options, *pins, *tomllib.loads(PROJECT)["project"]["dependencies"])
    # onnxruntime crashes on import if it sees the host's cpuinfo.
    core = "processor\t: {}\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: {}\n\n"
    (system / "proc").mkdir(exist_ok=True)
    (system / "proc/cpuinfo").write_text("".join(core.format(number, CPUS[cpu]) for number in range(4)))
    path = f"PYTHONPATH={ROOT / 'device'}:{wheels}"
    return [qemu, "-cpu", cpu, "-L", system, "-E", path, system / f"usr/bin/python{version}", "-s"]


def draw_tables(folder: Path) -> list[str]:
    import cv2
    import numpy as np

    from setsight.sim.scene import Setting, deal, draw_scene
    from setsight.sim.surfaces import SURFACES

    for seed, surface in enumerate(SURFACES):
        rng = np.random.default_rng(seed)
        scene = draw_scene(deal(12 + seed % 4 * 3, rng), Setting(size=(1920, 1080), surface=surface), rng)
        cv2.imwrite(str(folder / f"{surface}.jpg"), scene.picture)
    return [str(folder)]


def solve(python: list[str | Path], pictures: list[str]) -> list[dict[str, Any]]:
    run(*python, "-c", VERSIONS)
    lines = subprocess.check_output([*python, "-m", "setsight", "solve", "--json", *pictures], text=True)
    return [json.loads(line) for line in lines.splitlines()]


def answer(reading: dict[str, Any]) -> set[str]:
    """The verdict, and each card with whether it is sure."""
    return {reading["verdict"]} | {
        "{number} {color} {fill} {shape}".format(**card) + ("" if card["sure"] else " (unsure)")
        for card in reading["cards"]
    }


def aarch64(pictures: list[str], release: str, cpu: str) -> int:
    emulated = emulated_python(release, cpu)
    with tempfile.TemporaryDirectory() as folder:
        pictures = pictures or draw_tables(Path(folder))
        pairs = list(zip(solve([sys.executable], pictures), solve(emulated, pictures), strict=True))
    differing = [(here, there) for here, there in pairs if answer(here) != answer(there)]
    for here, there in differing:
        only_here, only_there = sorted(answer(here) - answer(there)), sorted(answer(there) - answer(here))
        print(f"{here['file']}: only here {only_here}, only on {cpu} {only_there}")
    cards = sum(len(here["cards"]) for here, _ in pairs)
    print(f"{len(pairs) - len(differing)} of {len(pairs)} pictures ({cards} cards) read the same on {cpu}")
    if not cards:
        sys.exit("no cards were found, so nothing was compared")
    return 1 if differing else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pi_stacks")
    stacks = parser.add_subparsers(dest="stack", required=True)
    for stack, libraries in (("bookworm", "the installer picks on Bookworm"), ("oldest", "are the oldest allowed")):
        old = stacks.add_parser(stack, help=f"run tests on the libraries that {libraries}")
        old.add_argument("tests", nargs="*", help="the vision and replay tests by default")
    arm = stacks.add_parser("aarch64", help="compare `setsight solve` here and on the aarch64 wheels under qemu")
    arm.add_argument("pictures", nargs="*", help="drawn tables by default")
    arm.add_argument("--release", choices=RELEASES, default="bookworm")
    arm.add_argument("--cpu", choices=CPUS, default="cortex-a72")
    chosen = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        if chosen.stack != "aarch64":
            return run_tests(chosen.stack, chosen.tests)
        return aarch64(chosen.pictures, chosen.release, chosen.cpu)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed with status {error.returncode}")


if __name__ == "__main__":
    sys.exit(main())
