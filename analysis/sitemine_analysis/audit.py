"""What is wrong with a site's links, redirects, titles and descriptions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

DEEPEST = 4
"""A page that is more clicks than this from the seed is deep."""

_VALUE = r"""\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
_ID = re.compile(rf"[\s\"'](?:id|ID|Id){_VALUE}")
_NAME = re.compile(rf"<[aA](?:\s[^<>]{{0,1000}}?)?\s(?:name|NAME|Name){_VALUE}")
# Scripts route by these, and a browser searches the text for the last.
_NO_ANCHORS = ("/", "!", "?", ":~:")


class Problem(StrEnum):
    """The most serious first."""

    BROKEN_LINK = "broken-link"
    REDIRECT_LOOP = "redirect-loop"
    SOFT_404 = "soft-404"
    DEAD_FRAGMENT = "dead-fragment"
    REDIRECT_CHAIN = "redirect-chain"
    ORPHAN = "orphan"
    DEEP_PAGE = "deep-page"
    MISSING_TITLE = "missing-title"
    REPEATED_TITLE = "repeated-title"
    MISSING_DESCRIPTION = "missing-description"
    REPEATED_DESCRIPTION = "repeated-description"


class Finding(NamedTuple):
    kind: Problem
    url: str
    cause: str = ""
    source_url: str | None = None
    """For a finding about a link, the page that holds it."""
    anchor: str | None = None


class Listed(NamedTuple):
    """What a search engine would show of a page."""

    url: str
    title: str
    description: str


def naming_findings(pages: Iterable[Listed]) -> Iterator[Finding]:
    titles: defaultdict[str, list[str]] = defaultdict(list)
    descriptions: defaultdict[str, list[str]] = defaultdict(list)
    for url, title, description in pages:
        titles[title].append(url)
        descriptions[description].append(url)
    for texts, missing, repeated in (
        (titles, Problem.MISSING_TITLE, Problem.REPEATED_TITLE),
        (descriptions, Problem.MISSING_DESCRIPTION, Problem.REPEATED_DESCRIPTION),
    ):
        yield from (Finding(missing, url) for url in texts.pop("", ()))
        for text, urls in texts.items():
            yield from (Finding(repeated, url, text) for url in urls if len(urls) > 1)


def dead_fragments(html: str, fragments: Iterable[str]) -> set[str]:
    """The fragments that name nothing in the page, as a browser would look for them."""
    wanted = {f.partition(":~:")[0]: f for f in fragments if not f.startswith(_NO_ANCHORS)}
    for pattern in (_ID, _NAME):
        if wanted:
            names = {"".join(parts) for parts in pattern.findall(html)}
            names |= {unescape(name) for name in names if "&" in name}
            wanted = {n: f for n, f in wanted.items() if n not in names and unquote(n) not in names}
    return {fragment for name, fragment in wanted.items() if name.lower() != "top"}


def redirect_path(start: int, redirects: Mapping[int, int]) -> list[int]:
    """Every stop from `start` on. In a loop, the last is one that came before."""
    path, seen = [start], set()
    while path[-1] in redirects and path[-1] not in seen:
        seen.add(path[-1])
        path.append(redirects[path[-1]])
    return path


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    ranks = {problem: rank for rank, problem in enumerate(Problem)}
    return tuple(
        sorted(
            findings,
            key=lambda f: (ranks[f.kind], f.cause, f.url, f.source_url or "", f.anchor or ""),
        )
    )
