"""The benchmarks and the scripts are run seldom, so a change can break one unnoticed."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT

# It runs in an environment of its own.
_FOREIGN = "baseline_export.py"


@pytest.mark.slow
def test_each_benchmark_and_script_finds_what_it_imports():
    files = [file for folder in ("benchmarks", "scripts") for file in (ROOT / folder).rglob("*.py")]
    modules = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files if file.name != _FOREIGN]
    subprocess.run([sys.executable, "-c", f"import {', '.join(modules)}"], cwd=ROOT, check=True)
