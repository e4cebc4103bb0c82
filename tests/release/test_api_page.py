"""docs/reference/api.md and `__all__` say the same, and what they say is true."""

import re
from importlib import import_module

import pytest

from tests.helpers import ROOT

PAGE = (ROOT / "docs/reference/api.md").read_text()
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
