"""Finds every Markdown file of the project, and takes it apart."""

import re
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt

from tests.helpers import ROOT

_FOLDERS = [path for path in ROOT.iterdir() if path.is_dir() and not path.name.startswith((".", "node_modules"))]
PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in _FOLDERS for page in folder.rglob("*.md"))])


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def links(page):
    """The targets of its links and pictures."""
    return [
        token.attrGet("href") or token.attrGet("src")
        for token in _inline(page)
        if token.tag in ("a", "img") and token.attrs
    ]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = _tokens(page)
    titles = (tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "heading_open")
    slugs = Counter(re.sub(r"[^\w -]", "", "".join(part.content for part in title)).lower() for title in titles)
    return {slug.replace(" ", "-") + f"-{copy}" * bool(copy) for slug, count in slugs.items() for copy in range(count)}


def code_spans(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def blocks(*languages):
    """The text of each code block in those languages, by its page and line."""
    return {
        f"{name_of(page)}:{token.map[0] + 1}": token.content
        for page in PAGES
        for token in _tokens(page)
        if token.type == "fence" and token.info in languages
    }


def follows_a_game(program):
    return "setsight.follow(" in program or "/api/events" in program
