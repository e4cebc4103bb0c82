"""Every name of the first release is still there, or forwards from its old place with a warning."""

import inspect
import subprocess
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

from setsight._moved import MOVED, new_name
from tests.helpers import names

pytestmark = pytest.mark.filterwarnings("ignore:.* is now :DeprecationWarning")
LINES = (line.partition(":") for line in Path(__file__).with_name("names.txt").read_text().splitlines()[1:])
RELEASED = {module: list(filter(None, items.strip().split(", "))) for module, _, items in LINES}
PROMISED = (
    "setsight.game",
    "setsight.vision.load",
    "setsight.vision.annotate",
    "setsight.config",
    "setsight.phone.profile",
)
# Undocumented helpers whose job no longer exists.
GONE = {
    "setsight.table.hands:Intrusion",
    "setsight.table.hands:find_intrusion",
    "setsight.table.history:History.after",
    "setsight.table.tracker:Tracker",
    "setsight.table.witness:Witness",
    "setsight.vision.doubts:off_centre",
    "setsight.vision.doubts:washed_out",
}
# They work, but only setsight builds them, so some of their constructors' arguments have gone.
BUILT_INSIDE = {"setsight.table.history:History", "setsight.table.watcher:Settled"}


def is_gone(module, name):
    return not GONE.isdisjoint({f"{module}:{name}", f"{module}:{name.partition('.')[0]}"})


def check_parameters(old, function, released):
    """A call that named or placed its arguments as the release did must still bind."""
    signature = inspect.signature(function)
    now = [name for name in signature.parameters if name not in ("self", "cls") and not name.startswith("_")]
    renamed = [MOVED.get(f"{old}({name.rstrip('?')})", name.rstrip("?")) for name in released]
    passes_all_on = {"VAR_POSITIONAL", "VAR_KEYWORD"} == {signature.parameters[name].kind.name for name in now}
    assert passes_all_on or now[: len(renamed)] == renamed, old
    required = {name for name in now if signature.parameters[name].default is inspect.Parameter.empty}
    starred = {name for name in now if signature.parameters[name].kind.name.startswith("VAR_")}
    assert required - starred <= {name for name, was in zip(renamed, released, strict=True) if "?" not in was}, old


@pytest.mark.parametrize("module", [pytest.param(m, marks=[pytest.mark.slow] * ("_training" in m)) for m in RELEASED])
def test_each_released_name_works_and_takes_its_old_arguments(module):
    for item in RELEASED[module] or [""]:
        name, bracket, parameters = item.removesuffix(")").partition("(")
        imported = import_module(module)
        if not name or is_gone(module, name):
            continue
        with warnings.catch_warnings(action="error" if module.startswith(PROMISED) else "ignore"):
            found = attrgetter(name)(imported)
        if isinstance(found, property) and bracket:  # A method that has been renamed, or has become a function.
            assert callable(resolve_name(new_name(f"{module}:{name}")))
        elif bracket and f"{module}:{name}" not in BUILT_INSIDE:
            check_parameters(f"{module}:{name}", found, parameters.split())


def test_the_table_names_only_what_was_released_and_no_old_module_has_a_file():
    assert {key.partition(":")[0] for key in MOVED} <= RELEASED.keys()
    assert all(find_spec(new).origin for old, new in MOVED.items() if ":" not in old)
    root = Path(resolve_name("setsight").__file__).parents[1]
    assert not [old for old in MOVED if ":" not in old and (root / f"{old.replace('.', '/')}.py").exists()]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("import setsight.table.gate", "setsight.table.gate is now setsight.table.motion.gate"),
        ("from setsight.vision import pen", "setsight.vision.pen is now setsight.vision.draw"),
        ("from setsight.table.sources.pace import *; Pace", "is now setsight.sources.frame.FrameLimiter"),
        ("from setsight.vision.geometry import holds", "holds is now setsight.vision.geometry.contains"),
        ("from setsight.vision.geometry import *; holds, stack", "holds is now setsight.vision.geometry.contains"),
        ("from setsight.cli.doctor.finding import Finding", "is now setsight.app.doctor.Finding"),
    ],
)
def test_an_old_import_warns_at_the_line_that_makes_it(line, warning):
    result = subprocess.run([sys.executable, "-c", line], capture_output=True, text=True, check=True)
    assert any(
        told.startswith("<string>:1: DeprecationWarning") and warning in told for told in result.stderr.splitlines()
    )


def test_old_methods_and_keywords_do_what_they_did(scene, tmp_path):
    from setsight.table.service import POWER_OFF_FILE, Supervisor
    from setsight.vision.classify import Classifier
    from setsight.vision.decide import decide
    from setsight.vision.survey import Survey

    from setsight.vision.pyramid import Pyramid

    survey = Survey(pyramid := Pyramid(scene.picture), Classifier())
    with pytest.warns(DeprecationWarning, match="Survey.search is now .*fine_pass"):
        survey.search()
    with pytest.warns(DeprecationWarning, match="looks is now candidates"):
        found, unread = decide(looks=survey.looks, blanks=survey.blanks, pyramid=pyramid)
    assert (sorted(str(one.card) for one in found), unread) == (names(scene), [])
    Supervisor({POWER_OFF_FILE: str(tmp_path / "off")}).power_off()
    assert (tmp_path / "off").exists()


@pytest.mark.parametrize("screens", [False, True])
def test_a_screens_flag_is_taken_for_its_medium(screens):
    from setsight.dataset.folders import read_dataset
    from setsight.vision.medium import medium_of

    crop = read_dataset(Path(__file__).with_name("stored") / "dataset")[0]
    expected = crop.load(medium_of(screens))
    assert (crop.load(screens) == expected).all() and (crop.load(screens=screens) == expected).all()
    assert (crop.load(not screens) != expected).any()


def test_a_name_that_is_set_on_an_old_module_reaches_the_new_one(monkeypatch):
    monkeypatch.setattr("setsight.table.sources.folder.DEFAULT_FPS", 4)
    assert resolve_name("setsight.sources.folder:DEFAULT_FPS") == 4
