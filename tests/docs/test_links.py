"""The manual's links lead somewhere. Links to other sites are not followed."""

from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import PAGES, anchors, links, name_of
from tests.helpers import ROOT


def targets(page):
    """The file and the anchor of each link within the project."""
    local = (link for link in map(urlsplit, links(page)) if not link.scheme)
    return [((page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment) for link in local]


def broken(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_has_its_file_and_its_heading(page):
    assert broken(page) == []


def test_a_missing_file_picture_or_heading_is_noticed(tmp_path):
    (page := tmp_path / "a.md").write_text(
        "# The Pi's `doctor`\n\n[a](#the-pis-doctor) [b](a.md#gone) ![c](c.png)\n\n| x |\n|---|\n| [d](d.md) |\n"
    )
    assert broken(page) == ["a.md#gone", "c.png#", "d.md#"]


def test_every_page_and_picture_can_be_reached_from_the_readme():
    reached = [ROOT.resolve() / "README.md"]
    for file in reached:
        if file.suffix == ".md" and file.exists():
            reached += {target for target, _ in targets(file)} - set(reached)
    pictures = (ROOT / "docs/images").iterdir()
    assert [name_of(path) for path in (*PAGES, *pictures) if path.resolve() not in reached] == []
