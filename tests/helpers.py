import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from harness.cards import NO_SET as NO_SET
from setsight.cli import main
from setsight.sim.deck import draw_card
from setsight.sim.scene import Setting, deal, draw_scene

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_real_pictures = pytest.mark.skipif(not SHARED.is_dir(), reason="the real pictures in ../shared are not here")


def scene_of(cards=12, seed=0, **setting):
    rng = np.random.default_rng(seed)
    return draw_scene(deal(cards, rng) if isinstance(cards, int) else cards, Setting(**setting), rng)


def names(holder):
    """The cards of a scene or a reading, sorted."""
    return sorted(str(item.card) for item in holder.cards)


def write_dataset(folder, cards, name=lambda card: str(card).replace(" ", "-")):
    for card in cards:
        (folder / name(card)).mkdir(parents=True)
        cv2.imwrite(str(folder / name(card) / "photo_0_0.png"), draw_card(card))
    return folder


def setsight(*arguments, cwd=".", env=()):
    """The real entry point, in this process, since starting another takes longer than most commands do."""
    command = ["setsight", *map(str, arguments)]
    with (
        chdir(cwd),
        patch.dict(os.environ, env),
        patch.object(sys, "argv", command),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(command, ended.value.code, stdout.getvalue(), stderr.getvalue())


def setsight_process(*arguments, **options):
    command = [sys.executable, "-m", "setsight", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert "Traceback" not in result.stderr
    return result


def modules_loaded_by(*arguments):
    result = setsight_process(*arguments, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 0
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
