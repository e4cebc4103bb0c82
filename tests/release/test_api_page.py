"""docs/api.md and `__all__` say the same, and what they say is true."""

import re
import subprocess
import sys
from importlib import import_module

import cv2
import pytest

from tests.helpers import ROOT
from tests.table.test_refereed_tables import A_SET, taking

PAGE = (ROOT / "docs/api.md").read_text()
LISTED = [
    (module, name)
    for module, names in re.findall(r"^\| `(setsight[\w.]*)` \| (.*?) \|", PAGE, re.MULTILINE)
    for name in re.findall(r"(?:^|, )`(\w+)", names)
]


def test_each_listed_name_is_there():
    assert len(LISTED) > 40
    assert [(module, name) for module, name in LISTED if not hasattr(import_module(module), name)] == []


@pytest.mark.parametrize("module", sorted(dict(LISTED)))
def test_each_exported_name_is_listed(module):
    assert set(vars(import_module(module)).get("__all__", ())) <= {name for _, name in LISTED}


def test_the_example_runs(tmp_path):
    pictures = taking(A_SET).pictures
    cv2.imwrite(str(tmp_path / "dealt.jpg"), pictures[0])
    cv2.imwrite(str(tmp_path / "three-taken.jpg"), pictures[-1])
    example = PAGE.split("```python")[1].split("```")[0]
    assert subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True) == "[True] None\n"
