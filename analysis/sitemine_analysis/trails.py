"""A page's breadcrumb trail: marked up as such, in structured data, or known by its separators."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sitemine_analysis.pages import Block, Kind, Link, Page, Zone

_SEPARATOR = re.compile(r"\s[>/]\s|\s?[»›→]")
_SEPARATOR_AT_END = re.compile(r"(?:\s>|[»›→])$")
_POINTS_BACK = re.compile("[<«‹←]")
_SHORTEST_PARAGRAPH = 60
_LONGEST_TRAIL = 400
_SIDEWAYS = frozenset({"next", "prev"})


def declared_trail(page: Page) -> Sequence[str]:
    """The URLs above the page, from the top down. Structured data often leaves some out."""
    found = ([url for url in urls if url != page.url] for urls in (page.trail, _shown_trail(page)))
    return max((list(dict.fromkeys(urls)) for urls in found), key=len)


def _shown_trail(page: Page) -> list[str]:
    marked: list[str] = []
    shaped: defaultdict[int | str, list[str]] = defaultdict(list)
    blocks, opening = page.blocks[:], first_paragraph(page)
    for link in page.links:
        if link.block is None or (link.rel and not _SIDEWAYS.isdisjoint(link.rel.split())):
            continue
        block = blocks[link.block]
        if block.zone == Zone.BREADCRUMB:
            # In "Home > Cakes, Easter > Simnel cake", the two categories are one step.
            if link.leads or f", {link.anchor}" not in block.text:
                marked.append(link.target)
        elif link.block > opening or link.fragment or not _may_be_trail(block, link):
            continue
        elif block.level and _SEPARATOR_AT_END.search(block.text):
            shaped[block.place].append(link.target)
        elif (link.block in shaped or _opens_trail(block, link)) and _SEPARATOR.search(block.text):
            shaped[link.block].append(link.target)
    return marked or next(iter(shaped.values()), [])


def first_paragraph(page: Page) -> int:
    """The index of the block where the page's own prose begins."""
    prose = (
        at
        for at, block in enumerate(page.blocks)
        if len(block.text) - block.link_chars > _SHORTEST_PARAGRAPH and at not in page.template
    )
    return next(prose, len(page.blocks))


def _may_be_trail(block: Block, link: Link) -> bool:
    """False of "← Older", and of code such as `List< T > &`."""
    return (
        len(block.text) <= _LONGEST_TRAIL
        and block.kind != Kind.CODE
        and not _POINTS_BACK.search(block.text)
        and not _SEPARATOR.search(link.anchor)
    )


def _opens_trail(block: Block, link: Link) -> bool:
    before, found, after = block.text.partition(link.anchor or "\0")
    labelled = link.leads or before.rstrip().endswith(":") or bool(_SEPARATOR.search(before))
    return bool(
        found and labelled and _SEPARATOR.match(after) and not _SEPARATOR_AT_END.search(after)
    )
