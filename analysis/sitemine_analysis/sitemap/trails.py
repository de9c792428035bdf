"""Breadcrumb trails: marked up as such, in structured data, or known by their shape."""

import re
from collections import defaultdict

from sitemine_analysis.pages import Page, Zone
from sitemine_analysis.sitemap.site import Site

_SEPARATOR = re.compile(r"\s[>/]\s|[»›→]")
_SEPARATOR_AT_END = re.compile(r"(?:\s>|[»›→])$")
_LONGEST_TRAIL = 400
_SIDEWAYS = frozenset({"next", "prev"})


def trail(site: Site, number: int) -> list[int]:
    """The pages above this one, from the top down."""
    page = site.pages[number]
    urls = page.trail or _linked_trail(page)
    steps = dict.fromkeys(site.numbers.get(url, number) for url in urls)
    return [step for step in steps if step != number]


def _linked_trail(page: Page) -> list[str]:
    marked: defaultdict[str, list[str]] = defaultdict(list)
    shaped: defaultdict[int, list[str]] = defaultdict(list)
    stepped: defaultdict[str, list[str]] = defaultdict(list)
    for link in page.links:
        if link.block is None or not _SIDEWAYS.isdisjoint(link.rel.split()):
            continue
        block = page.blocks[link.block]
        if block.zone == Zone.BREADCRUMB:
            marked[block.place].append(link.target)
        elif len(block.text) > _LONGEST_TRAIL or link.fragment or _SEPARATOR.search(link.anchor):
            continue
        elif block.level and _SEPARATOR_AT_END.search(block.text):
            stepped[block.place].append(link.target)
        elif _SEPARATOR.search(block.text) and 3 * block.link_chars > len(block.text):
            shaped[link.block].append(link.target)
    if marked:
        return [url for urls in marked.values() for url in urls]
    return next(iter(stepped.values()), None) or next(iter(shaped.values()), [])
