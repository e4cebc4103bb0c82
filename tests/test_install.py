import ctypes
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from setsight.installation import how_to_install
from tests.helpers import ROOT, modules_loaded_by, names

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
# uv's name for each computer, and its version of macOS.
COMPUTERS = {
    "Windows": ("x86_64-pc-windows-msvc", ""),
    "Intel Mac 13": ("x86_64-apple-darwin", "13.0"),
    "Apple Mac 13": ("aarch64-apple-darwin", "13.0"),
    "Apple Mac 14": ("aarch64-apple-darwin", "14.0"),
    "Linux x86_64": ("x86_64-manylinux_2_28", ""),
    "Linux aarch64": ("aarch64-manylinux_2_28", ""),
}
# It has no source release either, so nothing is compiled: the installer refuses. docs/guide/install.md says so.
NO_ONNXRUNTIME = {("Intel Mac 13", "3.14"), ("Apple Mac 13", "3.14")}

# Ends the process if anything reaches for the network or for a training library.
GUARDED = """
import os, sys
def guard(event, details):
    if event in ("socket.connect", "socket.getaddrinfo") or (event == "import" and details[0] in ("torch", "onnx")):
        os._exit(9)
sys.addaudithook(guard)
import setsight.cli
assert setsight.cli.__file__.startswith(sys.prefix)
setsight.cli.main()
"""


def run(*command, folder, **variables):
    """As a user, who has none of this checkout on the path."""
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    environment |= {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin"), **variables}
    environment |= {"UV_PYTHON": sys.executable, "UV_PYTHON_DOWNLOADS": "never"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def output(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def cards_in(printed):
    return sorted("{number} {color} {fill} {shape}".format(**card) for card in json.loads(printed)["cards"])


def manuals_demo_command():
    (line,) = set(re.findall(r"^uvx [^#\n]*demo", (ROOT / "docs/guide/install.md").read_text(), re.MULTILINE))
    assert line in (ROOT / "README.md").read_text()
    return shlex.split(line)


@pytest.mark.slow
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("computer", COMPUTERS)
def test_all_that_an_install_picks_has_a_wheel(computer, python, tmp_path):
    """Asking only for wheels would pass on older releases, which an ordinary install does not pick."""
    platform, macos = COMPUTERS[computer]
    resolve = [find_uv_bin(), "pip", "compile", ROOT / "pyproject.toml", "--extra=plot", "--no-header", "--no-annotate"]
    resolve += [f"--python={sys.executable}", f"--python-platform={platform}", f"--python-version={python}"]
    if computer != "Apple Mac 13":  # PyAV needs macOS 14 there, as docs/guide/install.md says.
        resolve.append("--extra=phone")
    options = {"folder": tmp_path, "MACOSX_DEPLOYMENT_TARGET": macos or "13.0"}
    if (computer, python) in NO_ONNXRUNTIME:
        assert "only found wheels for `onnxruntime`" in run(*resolve, **options).stderr
        return
    picked = output(*resolve, **options)
    # adbutils has no wheel for ARM, but is pure Python.
    assert picked == output(*resolve, "--only-binary=:all:", "--no-binary=adbutils", "--offline", **options)
    assert "onnxruntime==" in picked
    assert not re.search(r"^(torch|nvidia|cuda)", picked, re.MULTILINE)


def test_the_manuals_python_suits_every_computer():
    _, flag, python, *_ = manuals_demo_command()
    assert flag == "--python"
    assert python in set(PYTHONS) - {lacking for _, lacking in NO_ONNXRUNTIME}


def test_every_library_that_is_imported_is_declared():
    source = "".join(path.read_text() for folder in ("device", "training") for path in (ROOT / folder).rglob("*.py"))
    imported = set(re.findall(r"^ *(?:import|from(?= \S+ import )) (\w+)", source, re.MULTILINE))
    imported -= {*sys.stdlib_module_names, "setsight", "setsight_training", "pydantic_core"}
    extras = (line for extra, lines in PROJECT["optional-dependencies"].items() if extra != "dev" for line in lines)
    declared = {canonicalize_name(Requirement(line).name) for line in (*PROJECT["dependencies"], *extras)}
    owners = packages_distributions()
    assert "cv2" in imported
    assert [name for name in imported if declared.isdisjoint(map(canonicalize_name, owners.get(name, ())))] == []


@pytest.mark.slow
def test_the_wheel_built_from_the_sdist_installs_and_reads_a_photo_by_itself(scene, photo, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    (path,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        needed = {"phone/profiles/find-a-set.toml", *(file.relative_to(ROOT) for file in ROOT.glob("models/**/*.*"))}
        assert {"setsight_training/train.py", *(f"setsight/{name}" for name in needed)} <= set(wheel.namelist())
    output(find_uv_bin(), "tool", "install", f"{path}[phone]", folder=tmp_path)
    python = tmp_path / "tools/setsight/bin/python"
    assert cards_in(output(python, "-c", GUARDED, "solve", "--json", photo, folder=tmp_path)) == names(scene)
    advice = run(tmp_path / "bin/setsight", "stats", "--plot", "odds.png", folder=tmp_path).stderr
    assert re.search(r'run: uv tool install --python 3\.\d+ "\.\[phone,plot\]"$', advice)


@pytest.mark.slow
def test_a_git_url_installs_and_reads_a_photo(scene, photo, tmp_path):
    """A repository of its own holds the files as they are now, committed or not."""
    git = ["git", f"--git-dir={tmp_path / 'repository'}", f"--work-tree={ROOT}", "-C", ROOT]
    git += ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    output("git", "init", "--bare", "repository", folder=tmp_path)
    output(*git, "add", "--all", folder=tmp_path)
    output(*git, "commit", "--message=Test", folder=tmp_path)
    output(find_uv_bin(), "tool", "install", f"git+{(tmp_path / 'repository').as_uri()}", folder=tmp_path)
    assert cards_in(output(tmp_path / "bin/setsight", "solve", "--json", photo, folder=tmp_path)) == names(scene)


@pytest.mark.parametrize(
    ("maker", "active", "command"),
    [
        ("", True, r"pip install"),
        ("uv = 0.14.0", True, r"uv pip install --torch-backend cpu"),
        ("uv = 0.14.0", False, r"uv tool install --python 3\.\d+ --torch-backend cpu"),
    ],
    ids=["venv", "uv venv", "uvx"],
)
def test_the_advice_on_an_extra_fits_the_install(maker, active, command, monkeypatch, tmp_path):
    (tmp_path / "pyvenv.cfg").write_text(f"home = /usr/bin\n{maker}\n")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path if active else tmp_path / "another"))
    assert re.search(rf'run: {command} "\.\[train\]"$', how_to_install("train"))


def failing_import(module, words, command, folder):
    (folder / f"{module}.py").write_text(f"raise ImportError({words!r})")
    path = os.pathsep.join([str(folder), str(ROOT / "device")])
    return run(sys.executable, "-m", "setsight", *command.split(), folder=folder, PYTHONPATH=path)


UNOPENED = ": cannot open shared object file: No such file or directory"
NOT_FOUND = "DLL load failed while importing {}: The specified module could not be found."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "module", "words", "advice"),
    [
        ("doctor", "onnxruntime", NOT_FOUND.format("onnxruntime_pybind11_state"), "Visual C++"),
        ("demo", "onnxruntime", NOT_FOUND.format("onnxruntime_pybind11_state"), "Visual C++"),
        ("solve a.jpg", "cv2", NOT_FOUND.format("cv2"), "Media Feature Pack"),
        ("doctor", "cv2", f"libGL.so.1{UNOPENED}", "apt install libgl1"),
        ("watch --source sim", "cv2", f"libgthread-2.0.so.0{UNOPENED}", "apt install libglib2.0-0"),
        ("stats", "numpy", f"\nIMPORTANT\n\nOriginal error was: libstdc++.so.6{UNOPENED}\n", "install libstdc++6"),
    ],
)
def test_a_missing_system_library_gets_one_plain_line(command, module, words, advice, tmp_path):
    done = failing_import(module, words, command, tmp_path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert advice in line


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it takes the words of Linux's loader")
def test_any_missing_library_is_named_and_another_failed_import_is_not_hidden(tmp_path):
    with pytest.raises(OSError, match="libabsent") as refusal:
        ctypes.CDLL("libabsent.so.3")
    assert "lacks the library libabsent.so.3" in failing_import("cv2", str(refusal.value), "doctor", tmp_path).stderr
    assert "Traceback" in failing_import("cv2", "cannot import name 'x'", "doctor", tmp_path).stderr


def test_importing_is_light_and_switches_telemetry_off():
    check = "import os, sys, setsight.cli\n"
    check += "print(os.environ['ORT_DISABLE_TELEMETRY'], {'cv2', 'onnxruntime'} & set(sys.modules))"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", check], env=environment, text=True) == "1 set()\n"


def test_help_loads_no_heavy_library():
    assert modules_loaded_by("--help") & {"typer", "numpy", "cv2", "onnxruntime", "pydantic"} == {"typer"}
