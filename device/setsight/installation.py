"""What to tell someone whose installation lacks an extra, or whose computer lacks a library."""

import os
import re
import sys
import tomllib
from pathlib import Path

# The Debian package of each library that our dependencies load from the system.
_PACKAGES = {
    "libGL": "libgl1",
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
    "libxcb": "libxcb1",
    "libstdc++": "libstdc++6",
    "libz": "zlib1g",
}


def how_to_install(extra: str) -> str:
    """An environment that uv made has no pip."""
    prefix = Path(sys.prefix)
    settings = prefix / "pyvenv.cfg"
    if not (settings.exists() and re.search(rb"^uv = ", settings.read_bytes(), re.MULTILINE)):
        return f'In the setsight folder, run: pip install ".[{extra}]"'
    if Path(os.environ.get("VIRTUAL_ENV", "")) == prefix:
        command, extras = "uv pip install", {extra}
    else:
        command = f"uv tool install --python {sys.version_info.major}.{sys.version_info.minor}"
        extras = {extra} | _extras_of_tool(prefix / "uv-receipt.toml")
    if "train" in extras:
        command += " --torch-backend cpu"
    return f'In the setsight folder, run: {command} ".[{",".join(sorted(extras))}]"'


def _extras_of_tool(receipt: Path) -> set[str]:
    """`uv tool install` removes the extras that it is not given again. Under `uvx` there is no receipt."""
    if not receipt.exists():
        return set()
    return set(tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]["requirements"][0].get("extras", ()))


def missing_library(error: ImportError) -> str | None:
    """The cause and its remedy, if the import failed for want of one of the system's libraries."""
    if found := re.search(r"(([\w+.-]+)\.so[\d.]*): cannot open shared object file", str(error)):
        remedy = "Install the package that holds it"
        if package := _PACKAGES.get(found[2]):
            remedy = f"On Debian or Ubuntu, run: sudo apt install {package}"
        return f"this computer lacks the library {found[1]}. {remedy}"
    if found := re.search(r"DLL load failed while importing (\w+)(?:: *(.*))?", str(error)):
        remedy = "Install the Microsoft Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        if found[1] == "cv2":
            remedy += " and, on an N edition of Windows, the Media Feature Pack"
        # Windows does not name the library. Its reason is kept, since a security policy gives the same error.
        return f"Windows cannot load {found[1]} ({(found[2] or 'no reason given').strip(' .')}). {remedy}"
    return None
