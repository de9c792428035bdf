"""Breadcrumb trails: marked up as such, in structured data, or known by their shape."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitemine_analysis.pages import Block, Kind, Link, Page, Zone

if TYPE_CHECKING:
    from sitemine_analysis.sitemap.site import Site

_SEPARATOR = re.compile(r"\s[>/]\s|\s?[»›→]")
_SEPARATOR_AT_END = re.compile(r"(?:\s>|[»›→])$")
_POINTS_BACK = re.compile("[<«‹←]")
_SHORTEST_PARAGRAPH = 60
_LONGEST_TRAIL = 400
_SOUND_SHARE = 0.7
_SIDEWAYS = frozenset({"next", "prev"})


def trails(site: "Site") -> list[list[int]]:
    """The pages above each page, from the top down."""
    chained = _chained_trails(site)
    return [_declared(site, page) or list(chained.get(page, ())) for page in range(len(site))]


def _chained_trails(site: "Site") -> dict[int, tuple[int, ...]]:
    """A place holds trails, whatever its look, if each step shows the steps before it there."""
    runs: defaultdict[str, dict[int, tuple[int, ...]]] = defaultdict(dict)
    for number, page in enumerate(site.pages):
        blocks, template, opening = page.blocks[:], set(page.template), first_paragraph(page)
        own: defaultdict[str, dict[int, None]] = defaultdict(dict)
        for url, _, _, rel, at, _ in page.links:
            target = site.numbers.get(url, number)
            if at is None or rel or target in (number, site.home):
                continue
            if at < opening or at in template:
                own[blocks[at].place][target] = None
        for place, targets in own.items():
            runs[place][number] = tuple(targets)
    found: dict[int, tuple[int, ...]] = {}
    for place in sorted(runs, key=lambda place: (len(runs[place]), place)):
        steps = runs[place]
        long = {run for run in steps.values() if len(run) > 1}
        sound = {
            run for run in long if all(steps.get(s, ()) == run[:at] for at, s in enumerate(run))
        }
        if len(sound) >= max(2, _SOUND_SHARE * len(long)):
            found |= {page: run for page, run in steps.items() if len(run) == 1 or run in sound}
    return found


def _declared(site: "Site", number: int) -> list[int]:
    urls = declared_trail(site.pages[number])
    steps = dict.fromkeys(site.numbers.get(url, number) for url in urls)
    return [step for step in steps if step != number]


def declared_trail(page: Page) -> Sequence[str]:
    if page.trail:
        return page.trail
    marked: list[str] = []
    shaped: defaultdict[int | str, list[str]] = defaultdict(list)
    opening = first_paragraph(page)
    for link in page.links:
        if link.block is None or (link.rel and not _SIDEWAYS.isdisjoint(link.rel.split())):
            continue
        block = page.blocks[link.block]
        if block.zone == Zone.BREADCRUMB:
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
