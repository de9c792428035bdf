"""Read contents lists and menus: which pages they name, and under which other entry."""

from collections.abc import Iterator
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind, Link, Zone
from sitemine_analysis.sitemap.site import Site

_STEPS = frozenset({"next", "prev", "up"})
_LISTED_KINDS = frozenset({Kind.ITEM, Kind.TERM, Kind.ROW}) | Kind.HEADINGS


class Listing(NamedTuple):
    page: int
    under: int | None
    """The page of the entry that this one is nested in."""
    link: Link
    in_template: bool


def listings(site: Site, source: int) -> Iterator[Listing]:
    """The entries on one page that name other pages, in order."""
    page = site.pages[source]
    leading: dict[int, list[Link]] = {}
    for link in page.links:
        if link.leads and link.block is not None and link.target in site.numbers:
            leading.setdefault(link.block, []).append(link)

    # The entry last seen at each level of the list that is open.
    open_entries: list[tuple[int, int | None]] = []
    for index, block in enumerate(page.blocks):
        links = leading.get(index, ())
        if not links and not open_entries:
            continue
        if links or block.kind in _LISTED_KINDS or not block.level:
            while open_entries and open_entries[-1][0] >= block.level:
                open_entries.pop()
        under = next((entry for _, entry in reversed(open_entries) if entry is not None), None)
        entries = [link for link in links if _is_entry(link, block)]
        for link in entries:
            target = site.numbers[link.target]
            if target not in (source, under):
                yield Listing(target, under, link, index in page.template)
        if entries and block.level:
            open_entries.append((block.level, site.numbers[entries[0].target]))


def _is_entry(link: Link, block: Block) -> bool:
    if block.zone == Zone.BREADCRUMB or not _STEPS.isdisjoint(link.rel.split()):
        return False
    return (
        bool(block.level) or block.kind in _LISTED_KINDS or 2 * block.link_chars >= len(block.text)
    )
